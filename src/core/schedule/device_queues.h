/* What is done to all the queues of a device at once. */
#ifndef CORE_SCHEDULE_DEVICE_QUEUES_H
#define CORE_SCHEDULE_DEVICE_QUEUES_H

#include "core/schedule/queue.h"

/* Gives the driver the launches that the application's queues have gathered. */
gpc_status device_send_gathered(gpc_device *device);

#endif
