/* The C++ interface, but for its algorithms. */
#include "throws.h"

#include <atomic>

static const char source[] = R"(
    typedef struct { int add; float times; } change;
    kernel void apply(global int *to, global const int *from, change how, local int *scratch) {
        size_t i = get_global_id(0), mine = get_local_id(0);
        scratch[mine] = from[i];
        to[i] = scratch[mine] * how.times + how.add;
    }
    kernel void add(global int *x, int step) { x[get_global_id(0)] += step; }
    kernel void shape(global int *out) {
        if (get_global_id(0) == 5 && get_global_id(1) == 0) {
            out[0] = get_work_dim(); out[1] = get_global_size(1); out[2] = get_local_size(0);
        }
    }
    kernel void count_down(global uint *left) { --*left; })";

struct change {
    int add;
    float times;
};

static gpc::kernel kernel_named(const char *name)
{
    return {gpc::retain, test_kernel(source, name)};
}

static void handles_share_an_object_and_release_it_once(void **state)
{
    bool has_ended = false;
    gpc::queue last;
    {
        gpc::device device(fixture.info.backend);
        assert_ok(gpc_context_on_destroy(
            device.context(), [](void *flag) { *static_cast<bool *>(flag) = true; }, &has_ended));
        assert_string_equal(device.context().devices()[0].name().c_str(), device.info().name);
        gpc::queue first(device, GPC_QUEUE_OUT_OF_ORDER), copy = first, moved = std::move(first);
        assert_true(!first && copy == moved && moved.device().get() == device);
        gpc::allocation<int> memory(device, 4), other(device, 2);
        other = std::move(memory);
        assert_true(other.size() == 4 && memory.size() == 0 && !memory.data());
        last = gpc::queue(gpc::adopt, copy.detach());
    }
    assert_int_equal(last.info().flags, GPC_QUEUE_OUT_OF_ORDER);
    assert_false(has_ended);
    last = {};
    assert_true(has_ended);
    static_assert(!std::is_convertible_v<gpc::queue, gpc_queue *>, "it would dangle");
}

static void errors_carry_the_status_and_the_message(void **state)
{
    const gpc::device device = the_device();
    const gpc::queue queue(device);
    assert_throws(GPC_ERROR_BUILD, "mistake", gpc::module(device, "kernel void k() { mistake; }"));
    assert_throws(GPC_ERROR_IO, "absent.cl", gpc::module::from_file(device, "absent.cl"));
    assert_throws(GPC_ERROR_NOT_FOUND, "999", gpc::device(device.context(), 999));
    assert_throws(GPC_ERROR_INVALID_HANDLE, "queue", gpc::queue().finish());
    assert_throws(GPC_ERROR_INVALID_ARGUMENT, "step",
                  queue.launch(kernel_named("add"), 1, nullptr, 1.5f));
    assert_throws(GPC_ERROR_INVALID_ARGUMENT, "-1",
                  queue.launch(kernel_named("add"), -1, nullptr, 1));
    assert_throws(GPC_ERROR_LIMIT, "too many", gpc::buffer<int>(device, SIZE_MAX / 4 + 2));
}

static void copies_join_every_kind_of_memory(void **state)
{
    const gpc::device device = the_device();
    const gpc::queue queue(device);
    const gpc::buffer a(device, ints{1, 2, 3, 4});
    const gpc::buffer<int> b(device, 4);
    const gpc::allocation<int> c(device, 4), d(device, 4);
    std::array<int, 4> host{};
    queue.copy(b, a);
    queue.fill(b.sub(1, 1), 7);
    queue.copy(c, b);
    queue.fill(c.sub(3, 1), 9);
    queue.copy(d, c);
    queue.copy(host, d);
    queue.finish();
    assert_true((host == std::array{1, 7, 3, 9}));
    queue.write(a.sub(2, 2), ints{5, 6});
    queue.map(a)[0] += 10;
    assert_reads(queue, a, 11, 2, 5, 6);
}

static void sizes_are_checked_and_may_be_zero(void **state)
{
    const gpc::device device = the_device();
    const gpc::queue queue(device);
    const gpc::buffer a(device, ints{1, 2, 3}), empty(device, ints{});
    const gpc::allocation<int> b(device, 2), nothing(device, 0);
    assert_throws(GPC_ERROR_INVALID_ARGUMENT, "has 2 elements and the source has 3",
                  queue.copy(b, a));
    assert_throws(GPC_ERROR_INVALID_ARGUMENT, "source has 1", queue.write(a, ints{1}));
    assert_throws(GPC_ERROR_INVALID_ARGUMENT, "do not fit in 3", a.sub(2, 2));
    assert_throws(GPC_ERROR_INVALID_ARGUMENT, "do not fit in 2", b.sub(1, SIZE_MAX));
    queue.copy(nothing, empty);
    queue.fill(a.sub(3, 0), 5);
    queue.launch(kernel_named("add"), empty.size(), empty, 1);
    assert_true(queue.read(empty).empty() && queue.read(nothing).empty());
    assert_int_equal(queue.map(empty).size(), 0);
    assert_reads(queue, a, 1, 2, 3);
}

static void images_are_copied_whole(void **state)
{
    REQUIRE(GPC_CAN_IMAGES);
    const gpc::queue queue(the_device());
    const gpc::image image(the_device(),
                           GPC_IMAGE_DESC(.order = GPC_CHANNELS_R, .type = GPC_CHANNEL_SINT32,
                                          .width = 2, .layers = 2));
    const gpc::buffer<int> texels(the_device(), 4);
    queue.write(image, ints{1, 2, 3, 4});
    queue.copy(texels, image);
    assert_reads(queue, texels, 1, 2, 3, 4);
    assert_throws(GPC_ERROR_INVALID_ARGUMENT, "16 bytes", queue.copy(texels.sub(0, 3), image));
}

static void launches_take_every_kind_of_argument_and_range(void **state)
{
    const gpc::device device = the_device();
    const gpc::queue queue(device);
    const gpc::kernel apply(gpc::module(device, source), "apply");
    const gpc::buffer from(device, ints{1, 2, 3, 4});
    const gpc::allocation<int> to(device, 4);
    const auto pairs = gpc::range(4).in_groups_of(2);
    queue.launch(apply, pairs, to, gpc::read_only(from), change{1, 2}, gpc::local<int>(2));
    queue.launch(kernel_named("add"), 2, to.sub(2, 2), 10);
    queue.launch(apply, pairs, gpc::overwrite(from), to.data(), change{0, 1}, gpc::local<int>(2));
    assert_reads(queue, from, 3, 5, 17, 19);
    queue.launch(kernel_named("shape"), gpc::range(4, 3).in_groups_of(2).starting_at(4), to);
    assert_reads(queue, to.sub(0, 3), 2, 3, 2);
}

static void commands_wait_for_events_and_give_them(void **state)
{
    using namespace std::chrono_literals;
    const gpc::device device = the_device();
    const gpc::queue queue(device, GPC_QUEUE_OUT_OF_ORDER | GPC_QUEUE_PROFILING);
    const gpc::allocation<int> x(device, 1);
    const gpc::event gate(device), none;
    const auto behind_fill = queue.after(none, queue.after(gate).with_event().fill(x, 1));
    behind_fill.marker();
    const std::vector<gpc::event> earlier{queue.with_event().marker(), gate};
    const gpc::event added =
        queue.after(earlier, gate).with_event().launch(kernel_named("add"), 1, x, 2);
    assert_false(added.poll() || added.wait_for(1ms) || added.wait_for(-1s) || queue.poll());
    gate.complete();
    assert_reads(queue, x, 3);
    assert_true(added.wait_for(std::chrono::hours::max()) && added.duration() >= 0ns);
    assert_throws(GPC_ERROR_INVALID_STATE, "PROFILING", gate.duration());
}

static void what_a_task_throws_fails_its_command(void **state)
{
    const gpc::queue queue(the_device());
    const gpc::event failed =
        queue.with_event().host_task([] { throw std::logic_error("no 100%s"); });
    assert_throws(GPC_ERROR_CANCELLED, "no 100%s", failed.wait());
    assert_throws(GPC_ERROR_CANCELLED, "no 100%s", queue.finish());
    queue.host_task([] { throw gpc::error(GPC_ERROR_IO, "disk"); });
    assert_throws(GPC_ERROR_IO, "disk", queue.finish());
    queue.host_task([] { throw 3; });
    assert_throws(GPC_ERROR_CANCELLED, "std::exception", queue.finish());
    const gpc::buffer x(the_device(), ints{1});
    queue.host_task([&] { queue.read(x); });
    assert_throws(GPC_ERROR_DEADLOCK, "", queue.finish());
    /* The copy that the task left behind it may have been enqueued after that finish began. */
    gpc_queue_finish(queue);
}

static void closures_are_destroyed_whether_or_not_they_run(void **state)
{
    const auto runs = std::make_shared<std::atomic<int>>(0);
    {
        const gpc::device device(fixture.info.backend);
        const gpc::queue queue(device);
        const auto count = [runs] { ++*runs; };
        queue.host_task([count, only_movable = std::make_unique<int>()] { count(); });
        queue.native([count](void *) { count(); });
        const gpc::graph graph(queue, [&] { queue.host_task(count); });
        queue.replay(graph);
        queue.replay(graph);
        queue.finish();
        assert_int_equal(*runs, 4);

        assert_throws(GPC_ERROR_INVALID_HANDLE, "queue", gpc::queue().host_task(count));
        const gpc::event abandoned(device);
        queue.after(abandoned).with_event().host_task(count).on_end(count);
        abandoned.on_end(
            [runs](gpc_status status) { *runs += status == GPC_ERROR_CANCELLED ? 10 : 0; });
    }
    assert_int_equal(*runs, 15);
    assert_int_equal(runs.use_count(), 1);
}

static void graphs_are_recorded_updated_and_looped(void **state)
{
    const gpc::device device = the_device();
    const gpc::queue queue(device);
    const gpc::allocation<int> x(device, 2);
    const gpc::allocation<uint32_t> left(device, 1);
    gpc::event step;
    const gpc::graph graph(queue, [&] {
        step = queue.with_event().launch(kernel_named("add"), 2, x, 1);
        queue.launch(kernel_named("count_down"), 1, left);
    });
    queue.fill(x, 0);
    queue.fill(left, 4);
    queue.replay(graph);
    graph.update(step, 1, x, 10);
    queue.loop(graph, left.data(), 100);
    assert_reads(queue, x, 31, 1);
    assert_throws(GPC_ERROR_INVALID_STATE, "record", gpc::graph(queue, [&] { queue.read(x); }));
    assert_null(queue.info().recording);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(handles_share_an_object_and_release_it_once),
        TEST(errors_carry_the_status_and_the_message),
        TEST(copies_join_every_kind_of_memory),
        TEST(sizes_are_checked_and_may_be_zero),
        TEST(images_are_copied_whole),
        TEST(launches_take_every_kind_of_argument_and_range),
        TEST(commands_wait_for_events_and_give_them),
        TEST(what_a_task_throws_fails_its_command),
        TEST(closures_are_destroyed_whether_or_not_they_run),
        TEST(graphs_are_recorded_updated_and_looped),
    };
    return RUN_TESTS(tests, argc, argv);
}
