/* The whole API. base.h has the conventions that hold throughout. */
#ifndef GPUCOMPUTE_GPUCOMPUTE_H
#define GPUCOMPUTE_GPUCOMPUTE_H

#include <gpucompute/algorithms.h>
#include <gpucompute/base.h>
#include <gpucompute/buffer.h>
#include <gpucompute/bundle.h>
#include <gpucompute/cache.h>
#include <gpucompute/context.h>
#include <gpucompute/device.h>
#include <gpucompute/event.h>
#include <gpucompute/graph.h>
#include <gpucompute/image.h>
#include <gpucompute/interop.h>
#include <gpucompute/kernel.h>
#include <gpucompute/launch.h>
#include <gpucompute/memory.h>
#include <gpucompute/module.h>
#include <gpucompute/profiler.h>
#include <gpucompute/queue.h>
#include <gpucompute/task.h>

#endif
