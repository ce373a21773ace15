/* Queues, with the calls that block. commands.hpp has those that only enqueue. */
#ifndef GPUCOMPUTE_CXX_QUEUE_HPP
#define GPUCOMPUTE_CXX_QUEUE_HPP

#include <gpucompute/cxx/commands.hpp>

namespace gpc {

namespace detail {

/* Comes before the commands of a call that blocks for their result. It makes them follow the
 * earlier ones of an out-of-order queue, and throws before a graph could record them. */
inline void prepare_to_block(gpc_queue *target)
{
    const gpc_queue_info state = query(gpc_queue_query, target);
    if (state.recording || state.flags & GPC_QUEUE_OUT_OF_ORDER)
        check(gpc_queue_finish(target));
}

} // namespace detail

template <typename T> class mapping;

class queue : public handle<gpc_queue, gpc_queue_retain, gpc_queue_release>,
              public commands<queue> {
public:
    using handle::handle;

    /* `flags` are GPC_QUEUE_ bits. */
    explicit queue(const gpc::device &owner, uint32_t flags = 0)
    {
        auto desc = detail::sized<gpc_queue_desc>();
        desc.flags = flags;
        check(gpc_queue_create(owner, &desc, &raw_));
    }

    queue(const gpc::device &owner, const gpc_queue_desc &desc)
    {
        check(gpc_queue_create(owner, &desc, &raw_));
    }

    gpc_queue_info info() const { return detail::query(gpc_queue_query, raw_); }
    gpc::device device() const { return {retain, info().device}; }

    /* Both throw the first failure since the last finish(). poll() gives false while work is left.
     */
    void finish() const { check(gpc_queue_finish(raw_)); }
    bool poll() const { return detail::has_ended(gpc_queue_poll(raw_)); }

    /* For one command that also waits for these events, or containers of events. */
    template <typename... Events> ordered<false, Events...> after(Events &&...events) const
    {
        return {raw_, std::tuple<Events...>(std::forward<Events>(events)...)};
    }

    /* For one command that gives its event. */
    ordered<true> with_event() const { return {raw_, {}}; }

    /* Calls any gpc_enqueue_ function, with the arguments between its queue and its wait list. */
    template <typename Function, typename... Args>
    void enqueue(Function function, Args... args) const
    {
        check(function(raw_, args..., nullptr, nullptr));
    }

    /* Gives the elements as the queue's earlier commands leave them. Blocks as finish() does. */
    template <typename From> std::vector<detail::value_of<const From>> read(const From &from) const
    {
        detail::prepare_to_block(raw_);
        std::vector<detail::value_of<const From>> result(std::size(from));
        copy(result, from);
        try {
            finish();
        } catch (const error &thrown) {
            /* The copy is still to come, so the queue keeps its destination until then. */
            if (thrown.status() == GPC_ERROR_DEADLOCK)
                host_task([kept = std::move(result)] {});
            throw;
        }
        return result;
    }

    /* As copy(), but after all earlier commands, and over when it returns. */
    template <typename To, typename From> void write(To &&to, const From &from) const
    {
        finish();
        copy(to, from);
        finish();
    }

    /* Blocks as finish() does, and then lets the host use a buffer until the mapping ends. */
    template <typename T>
    mapping<T> map(const buffer<T> &memory, gpc_access access = GPC_ACCESS_DEFAULT) const
    {
        return {*this, memory, access};
    }
};

template <typename T> class mapping : public span<T> {
public:
    /* Delegating makes the destructor unmap if the wait throws. */
    mapping(const queue &owner, const buffer<T> &memory, gpc_access access) : mapping(owner, memory)
    {
        void *pointer = nullptr;
        if (memory.size())
            owner.enqueue(gpc_enqueue_buffer_map, memory.get(), 0u, memory.size() * sizeof(T),
                          access, &pointer);
        this->data_ = static_cast<T *>(pointer);
        this->size_ = memory.size();
        owner.finish();
    }

    mapping(const mapping &) = delete;
    mapping &operator=(const mapping &) = delete;

    ~mapping()
    {
        if (this->data_)
            gpc_enqueue_buffer_unmap(queue_, buffer_, this->data_, nullptr, nullptr);
    }

private:
    mapping(const queue &owner, const buffer<T> &memory) : queue_(owner), buffer_(memory) {}

    queue queue_;
    buffer<T> buffer_;
};

} // namespace gpc

#endif
