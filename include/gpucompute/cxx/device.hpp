/* Contexts and devices. */
#ifndef GPUCOMPUTE_CXX_DEVICE_HPP
#define GPUCOMPUTE_CXX_DEVICE_HPP

#include <gpucompute/cxx/handle.hpp>

#include <vector>

namespace gpc {

class device;

class context : public handle<gpc_context, gpc_context_retain, gpc_context_release> {
public:
    using handle::handle;

    /* The devices that GPUCOMPUTE_BACKEND names, or all of them, best first. */
    context() { check(gpc_context_create(nullptr, &raw_)); }

    /* The devices that a text such as "cuda:1" or "hip,cpu" names. */
    explicit context(const std::string &backend)
    {
        auto desc = detail::sized<gpc_context_desc>();
        desc.backend = backend.c_str();
        check(gpc_context_create(&desc, &raw_));
    }

    std::vector<device> devices() const;
};

/* A device, with a reference to the context that it belongs to. */
class device {
public:
    /* These two make a context and take its best device. Devices whose commands are to wait for
     * each other must come from one context. */
    device() : device(gpc::context()) {}
    explicit device(const std::string &backend) : device(gpc::context(backend)) {}

    explicit device(gpc::context owner, uint32_t index = 0)
        : context_(std::move(owner)), raw_(gpc_context_device(context_, index))
    {
        if (!raw_)
            detail::throw_last_error(GPC_ERROR_NOT_FOUND);
    }

    device(retain_t, gpc_device *raw) : context_(retain, gpc_device_context(raw)), raw_(raw) {}

    gpc_device *get() const noexcept { return raw_; }
    operator gpc_device *() const &noexcept { return raw_; }
    operator gpc_device *() const && = delete;

    /* A device can stand wherever its context is asked for. */
    const gpc::context &context() const noexcept { return context_; }
    operator const gpc::context &() const noexcept { return context_; }

    gpc_device_info info() const { return detail::query(gpc_device_query, raw_); }
    std::string name() const { return info().name; }

    /* Whether it has all of these GPC_CAN_ bits. */
    bool can(uint64_t bits) const { return (info().capabilities & bits) == bits; }

    /* Blocks until the work of all its queues has ended. */
    void finish() const { check(gpc_device_finish(raw_)); }

private:
    gpc::context context_;
    gpc_device *raw_;
};

inline std::vector<device> context::devices() const
{
    std::vector<device> all;
    for (uint32_t i = 0; i < gpc_context_device_count(raw_); i++)
        all.emplace_back(*this, i);
    return all;
}

/* Names the time from its construction to its end, on this thread, in traces and profilers. */
class profiler_range {
public:
    profiler_range(context owner, const char *name) : context_(std::move(owner))
    {
        check(gpc_profiler_push_range(context_, name));
    }

    profiler_range(const profiler_range &) = delete;
    profiler_range &operator=(const profiler_range &) = delete;
    ~profiler_range() { gpc_profiler_pop_range(context_); }

private:
    context context_;
};

} // namespace gpc

#endif
