/* Events, and the callables that the library runs later. */
#ifndef GPUCOMPUTE_CXX_EVENT_HPP
#define GPUCOMPUTE_CXX_EVENT_HPP

#include <gpucompute/cxx/device.hpp>

#include <algorithm>
#include <chrono>
#include <memory>

namespace gpc {

class event : public handle<gpc_event, gpc_event_retain, gpc_event_release> {
public:
    using handle::handle;

    /* A user event, which ends with complete(). */
    explicit event(const context &owner) { check(gpc_event_create(owner, &raw_)); }

    void complete(gpc_status status = GPC_OK) const { check(gpc_event_complete(raw_, status)); }

    /* These three throw the error of an event that has failed. The last two give false while it
     * has not ended. */
    void wait() const { check(gpc_event_wait(raw_)); }
    bool poll() const { return detail::has_ended(gpc_event_poll(raw_)); }

    bool wait_for(std::chrono::duration<double, std::nano> timeout) const
    {
        const gpc_wait_list list{&raw_, 1};
        const double ns = std::clamp(timeout.count(), 0.0, 0x1p63);
        return detail::has_ended(gpc_event_wait_all(&list, static_cast<uint64_t>(ns)));
    }

    /* Has `callback(status)` or `callback()` called once the event has ended, on a thread of the
     * library. There is no command left for it to fail, so an exception ends the program, as in a
     * std::thread. */
    template <typename Callable> void on_end(Callable callback) const
    {
        auto closure = std::make_unique<Callable>(std::move(callback));
        auto call = [](gpc_event *, [[maybe_unused]] gpc_status status, void *user) noexcept {
            const std::unique_ptr<Callable> owned(static_cast<Callable *>(user));
            if constexpr (std::is_invocable_v<Callable &, gpc_status>)
                (*owned)(status);
            else
                (*owned)();
        };
        check(gpc_event_on_end(raw_, call, closure.get()));
        closure.release();
    }

    gpc_event_info info() const { return detail::query(gpc_event_query, raw_); }

    /* Waits for the command, and gives how long it ran. Its queue needs GPC_QUEUE_PROFILING. */
    std::chrono::nanoseconds duration() const
    {
        wait();
        const gpc_event_info times = info();
        if (!times.ended_ns)
            detail::refuse(GPC_ERROR_INVALID_STATE,
                           "gpc::event::duration: the event's queue lacks GPC_QUEUE_PROFILING");
        return std::chrono::nanoseconds(times.ended_ns - times.started_ns);
    }
};

namespace detail {

/* Runs a task, and turns what it throws into the failure of its command. */
template <typename Callable, typename... Args>
gpc_status run_task(void *user, Args... args) noexcept
{
    static_assert(std::is_void_v<std::invoke_result_t<Callable &, Args...>>,
                  "a task returns nothing, and fails by throwing");
    try {
        (*static_cast<Callable *>(user))(args...);
        return GPC_OK;
    } catch (const error &thrown) {
        const bool is_failure = thrown.status() != GPC_OK && thrown.status() != GPC_PENDING;
        return gpc_task_fail(is_failure ? thrown.status() : GPC_ERROR_CANCELLED, thrown.what());
    } catch (const std::bad_alloc &thrown) {
        return gpc_task_fail(GPC_ERROR_OUT_OF_HOST_MEMORY, thrown.what());
    } catch (const std::exception &thrown) {
        return gpc_task_fail(GPC_ERROR_CANCELLED, thrown.what());
    } catch (...) {
        return gpc_task_fail(GPC_ERROR_CANCELLED, "it threw what is not a std::exception");
    }
}

/* Enqueues the function of `desc` with a closure, which the library owns once this succeeds. */
template <typename Callable>
gpc_status enqueue_task(gpc_queue *queue, gpc_task_desc desc, Callable *task,
                        const gpc_wait_list *after, gpc_event **done)
{
    auto closure = std::make_unique<Callable>(std::move(*task));
    desc.user = closure.get();
    desc.release = [](void *user) { delete static_cast<Callable *>(user); };
    /* Throwing here takes the message before the closure's destructor can call the library. */
    check(gpc_enqueue_task(queue, &desc, after, done));
    closure.release();
    return GPC_OK;
}

} // namespace detail

} // namespace gpc

#endif
