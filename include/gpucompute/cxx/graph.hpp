/* Graphs: commands that are recorded once, for queue.replay() and queue.loop(). */
#ifndef GPUCOMPUTE_CXX_GRAPH_HPP
#define GPUCOMPUTE_CXX_GRAPH_HPP

#include <gpucompute/cxx/queue.hpp>

namespace gpc {

class graph : public handle<gpc_graph, gpc_graph_retain, gpc_graph_release> {
public:
    using handle::handle;

    /* An empty graph, for record() and finalize(). */
    explicit graph(const context &owner) { check(gpc_graph_create(owner, &raw_)); }

    /* The finalized graph of what `body()` enqueues on the queue. If that throws, the queue stops
     * recording. */
    template <typename Callable>
    graph(const queue &recorded, Callable &&body) : graph(recorded.device().context())
    {
        record(recorded);
        std::forward<Callable>(body)();
        finalize();
    }

    void record(const queue &recorded) const { check(gpc_graph_record(raw_, recorded)); }
    void finalize() const { check(gpc_graph_finalize(raw_)); }

    /* Changes the recorded launch that gave this event. */
    template <typename... Args>
    void update(const event &launch, const range &items, const Args &...args) const
    {
        check(gpc_graph_update_launch(raw_, launch, &items, detail::arguments(args...).address()));
    }

    void write_dot(const std::string &path) const
    {
        check(gpc_graph_write_dot(raw_, path.c_str()));
    }
};

} // namespace gpc

#endif
