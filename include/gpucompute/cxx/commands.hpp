/* The commands of a queue.
 *
 * An event costs time, so a command has one only if it is asked for. queue.launch(...) passes no
 * wait list and gives nothing, queue.after(a, b).launch(...) passes one, and with_event() in front
 * of either makes it give its event. All three get their commands from the class below, and differ
 * only in their enqueue(). */
#ifndef GPUCOMPUTE_CXX_COMMANDS_HPP
#define GPUCOMPUTE_CXX_COMMANDS_HPP

#include <gpucompute/cxx/event.hpp>
#include <gpucompute/cxx/kernel.hpp>

#include <array>
#include <tuple>

namespace gpc {

/* `Self` has enqueue(function, args...), which calls function(queue, args..., after, done). */
template <typename Self> class commands {
public:
    /* The arguments are numbers, structs, pointers, and this interface's memory and samplers. */
    template <typename... Args>
    auto launch(const kernel &function, const range &items, const Args &...args) const
    {
        auto list = detail::arguments(args...);
        return self().enqueue(gpc_enqueue_launch, function.get(), &items, list.address());
    }

    /* Copies between buffers, allocations, spans and contiguous containers, which must have the
     * same element type and size. A container must stay as it is until the command has ended. */
    template <typename To, typename From> auto copy(To &&to, From &&from) const
    {
        static_assert(outlives_call<To> && outlives_call<From>,
                      "a temporary container would end before the copy; use write()");
        if constexpr (std::is_same_v<std::decay_t<To>, image>) {
            const gpc_pitched memory = texels(to, detail::view(from));
            return self().enqueue(gpc_enqueue_image_write, to.get(), nullptr, &memory, nullptr);
        } else if constexpr (std::is_same_v<std::decay_t<From>, image>) {
            const gpc_pitched memory = texels(from, detail::output(to));
            return self().enqueue(gpc_enqueue_image_read, &memory, from.get(), nullptr, nullptr);
        } else {
            return copy_views(detail::output(to), detail::view(from));
        }
    }

    template <typename To> auto fill(To &&to, const detail::value_of<To> &value) const
    {
        static_assert(outlives_call<To>, "a temporary container would end before the fill");
        const auto memory = detail::output(to);
        const size_t bytes = memory.size() * sizeof value;
        if constexpr (detail::is_buffer<decltype(detail::output(to))>)
            return self().enqueue(gpc_enqueue_buffer_fill, memory.raw, 0u, &value, sizeof value,
                                  bytes);
        else
            return self().enqueue(gpc_enqueue_fill, memory.data(), &value, sizeof value, bytes);
    }

    auto marker() const { return self().enqueue(gpc_enqueue_marker); }
    auto barrier() const { return self().enqueue(gpc_enqueue_barrier); }

    /* Runs `task()` as a command, on a thread of the library. What it throws fails the command,
     * with the same message. It is destroyed once it can no longer run. */
    template <typename Callable> auto host_task(Callable task) const
    {
        auto desc = detail::sized<gpc_task_desc>();
        desc.host_task = detail::run_task<Callable>;
        return self().enqueue(detail::enqueue_task<Callable>, desc, &task);
    }

    /* Likewise has `work(stream)` put another library's work on the queue's native stream. It must
     * not call this library. */
    template <typename Callable> auto native(Callable work) const
    {
        auto desc = detail::sized<gpc_task_desc>();
        desc.native_work = [](void *stream, void *user) {
            return detail::run_task<Callable>(user, stream);
        };
        return self().enqueue(detail::enqueue_task<Callable>, desc, &work);
    }

    auto replay(gpc_graph *graph) const { return self().enqueue(gpc_enqueue_graph, graph); }

    /* Replays until the word is zero after a turn, or there have been `max_turns`. */
    auto loop(gpc_graph *graph, const uint32_t *word, uint64_t max_turns) const
    {
        return self().enqueue(gpc_enqueue_graph_loop, graph, word, max_turns);
    }

private:
    template <typename Memory>
    static constexpr bool outlives_call =
        std::is_lvalue_reference_v<Memory> || detail::is_device_memory<Memory> ||
        std::is_same_v<Memory, image>;

    const Self &self() const noexcept { return static_cast<const Self &>(*this); }

    template <typename To, typename From> auto copy_views(To to, From from) const
    {
        static_assert(std::is_same_v<typename To::value_type, typename From::value_type>,
                      "the two ends of a copy have different element types");
        detail::check_sizes("gpc::queue::copy", to.size(), from.size());
        const size_t bytes = to.size() * sizeof(typename To::value_type);
        if constexpr (detail::is_buffer<To> && detail::is_buffer<From>)
            return self().enqueue(gpc_enqueue_buffer_copy, to.raw, 0u, from.raw, 0u, bytes);
        else if constexpr (detail::is_buffer<To>)
            return self().enqueue(gpc_enqueue_buffer_write, to.raw, 0u, from.data(), bytes);
        else if constexpr (detail::is_buffer<From>)
            return self().enqueue(gpc_enqueue_buffer_read, to.data(), from.raw, 0u, bytes);
        else
            return self().enqueue(gpc_enqueue_copy, to.data(), from.data(), bytes);
    }

    /* The other end of a copy of a whole image, which must have exactly its bytes. */
    template <typename View> static gpc_pitched texels(const image &whole, View memory)
    {
        const gpc_image_info info = whole.info();
        const size_t wanted = size_t{info.texel_size} * info.width * info.height * info.depth *
                              std::max(info.layers, 1u);
        const size_t bytes = memory.size() * sizeof(typename View::value_type);
        if (bytes != wanted)
            detail::refuse(GPC_ERROR_INVALID_ARGUMENT, "gpc::queue::copy: the image has ", wanted,
                           " bytes and the memory has ", bytes);
        return detail::pitched(memory);
    }
};

/* What queue.after() and queue.with_event() give. Each of `Events` is an event or a container of
 * them, held by reference unless it was a temporary. Empty events are left out. */
template <bool GivesEvent, typename... Events>
class [[nodiscard]] ordered : public commands<ordered<GivesEvent, Events...>> {
public:
    ordered(gpc_queue *target, std::tuple<Events...> events)
        : queue_(target), events_(std::move(events))
    {}

    ordered<true, Events...> with_event() && { return {queue_, std::move(events_)}; }

    template <typename Function, typename... Args>
    auto enqueue(Function function, Args... args) const
    {
        auto raw = storage();
        gpc_wait_list list{raw.data(), 0};
        std::apply([&](const auto &...each) { (append(raw.data(), list.count, each), ...); },
                   events_);
        gpc_event *done = nullptr;
        check(function(queue_, args..., sizeof...(Events) ? &list : nullptr,
                       GivesEvent ? &done : nullptr));
        if constexpr (GivesEvent)
            return event(adopt, done);
    }

private:
    template <typename T>
    static constexpr bool is_one = std::is_convertible_v<const T &, gpc_event *>;

    template <typename T> static size_t count_of([[maybe_unused]] const T &events)
    {
        if constexpr (is_one<T>)
            return 1;
        else
            return std::size(events);
    }

    template <typename T> static void append(gpc_event **list, size_t &count, const T &events)
    {
        if constexpr (!is_one<T>) {
            for (const auto &each : events)
                append(list, count, each);
        } else if (gpc_event *raw = events) {
            list[count++] = raw;
        }
    }

    /* Room for the wait list, which is on the stack unless a container is among the events. */
    auto storage() const
    {
        if constexpr ((is_one<Events> && ...))
            return std::array<gpc_event *, sizeof...(Events)>{};
        else
            return std::vector<gpc_event *>(
                std::apply([](const auto &...each) { return (count_of(each) + ...); }, events_));
    }

    gpc_queue *queue_;
    std::tuple<Events...> events_;
};

} // namespace gpc

#endif
