/* Reduce, scan, sort, select and histogram, with types and counts taken from the memory.
 *
 * Those that write to memory are commands: they take a queue, or what its after() or with_event()
 * gives. Those that return a value block as queue.finish() does. */
#ifndef GPUCOMPUTE_CXX_ALGORITHMS_HPP
#define GPUCOMPUTE_CXX_ALGORITHMS_HPP

#include <gpucompute/cxx/queue.hpp>

namespace gpc {

/* How OpenCL C names an element type, and the source that declares it. Specialise it for a vector
 * or a struct. */
template <typename T> struct element {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8,
                  "specialise gpc::element for this type");

    static constexpr const char *name =
        std::is_floating_point_v<T> ? (sizeof(T) == 4 ? "float" : "double")
        : sizeof(T) == 1            ? (std::is_signed_v<T> ? "char" : "uchar")
        : sizeof(T) == 2            ? (std::is_signed_v<T> ? "short" : "ushort")
        : sizeof(T) == 4            ? (std::is_signed_v<T> ? "int" : "uint")
                                    : (std::is_signed_v<T> ? "long" : "ulong");
    static constexpr const char *source = "";
};

/* GPC_OPERATOR_SUM or its like, or two expressions: {"a ^ b", "0"}. */
struct operation {
    operation(gpc_operator which = GPC_OPERATOR_SUM) noexcept : built_in(which) {}
    operation(const char *expression, const char *neutral) noexcept
        : combine(expression), identity(neutral)
    {}

    gpc_operator built_in = GPC_OPERATOR_SUM;
    const char *combine = nullptr, *identity = nullptr;
};

enum class order : uint32_t {
    ascending = 0,
    descending = GPC_SORT_DESCENDING
};

namespace detail {

template <typename Memory, typename View> gpc_array array_of(View memory)
{
    static_assert(is_device_memory<Memory>, "an algorithm takes a buffer, an allocation or a span");
    const gpc_pitched place = pitched(memory);
    return {place.pointer, place.buffer, 0, element<typename View::value_type>::name};
}

template <typename Memory> gpc_array input_array(const Memory &memory)
{
    return array_of<Memory>(view(memory));
}

template <typename Memory> gpc_array output_array(const char *call, Memory &memory, size_t count)
{
    check_sizes(call, std::size(memory), count);
    return array_of<Memory>(output(memory));
}

} // namespace detail

/* The input of an algorithm, with the texts that algorithms.h describes:
 *     gpc::input(x).transform("x * y[i]").params("global const float *y", y)
 * It borrows the memory and the arguments. */
template <typename T, typename... Args> class input {
public:
    using value_type = T;

    template <typename Memory, typename = detail::value_of<const Memory>>
    explicit input(const Memory &memory)
        : array_(detail::input_array(memory)), size_(std::size(memory))
    {}

    [[nodiscard]] input transform(std::string expression) const
    {
        input result = *this;
        result.transform_ = std::move(expression);
        return result;
    }

    [[nodiscard]] input source(std::string declarations) const
    {
        input result = *this;
        result.source_ = std::move(declarations);
        return result;
    }

    template <typename... Values>
    [[nodiscard]] input<T, decltype(detail::argument(std::declval<const Values &>()))...>
    params(std::string list, const Values &...values) const
    {
        return {*this, std::move(list), detail::arguments(values...)};
    }

    size_t size() const noexcept { return size_; }

    /* For the algorithms: fills in the descriptor's texts, for elements that become a `Result`. */
    template <typename Result, typename Desc> const gpc_array *describe(Desc &desc)
    {
        declare_first(element<T>::source);
        if (std::string_view(element<Result>::source) != element<T>::source)
            declare_first(element<Result>::source);
        desc.source = source_.empty() ? nullptr : source_.c_str();
        desc.transform = transform_.empty() ? nullptr : transform_.c_str();
        desc.params = params_.empty() ? nullptr : params_.c_str();
        desc.args = args_.address();
        return &array_;
    }

private:
    template <typename, typename...> friend class input;

    template <typename Other>
    input(const Other &other, std::string list, gpc_args_<Args...> args)
        : array_(other.array_), size_(other.size_), source_(other.source_),
          transform_(other.transform_), params_(std::move(list)), args_(args)
    {}

    /* Either text may end or begin with a comment or a directive, and each keeps its line numbers.
     */
    void declare_first(const char *declarations)
    {
        if (*declarations)
            source_.insert(0, std::string(declarations) + "\n#line 1\n");
    }

    gpc_array array_;
    size_t size_;
    std::string source_, transform_, params_;
    gpc_args_<Args...> args_{};
};

template <typename Memory> input(const Memory &) -> input<detail::value_of<const Memory>>;
template <typename T, typename... Args> input(const input<T, Args...> &) -> input<T, Args...>;

namespace detail {

inline gpc_reduce_desc reduce_desc(const operation &op, uint32_t flags = 0) noexcept
{
    auto desc = sized<gpc_reduce_desc>();
    desc.flags = flags;
    desc.operation = op.built_in;
    desc.combine = op.combine;
    desc.identity = op.identity;
    return desc;
}

/* Enqueues a reduction or a scan, whose destination has `results` elements. */
template <typename Queue, typename Function, typename To, typename From>
auto combine(const char *call, const Queue &target, Function function, To &to, size_t results,
             const From &from, gpc_reduce_desc desc)
{
    input elements(from);
    const gpc_array result = output_array(call, to, results);
    const gpc_array *source = elements.template describe<value_of<To>>(desc);
    return target.enqueue(function, &result, source, from.size(), &desc);
}

template <typename Result, typename From>
using result_or_element =
    std::conditional_t<std::is_void_v<Result>, typename From::value_type, Result>;

template <typename From> void check_not_empty(const char *call, const From &from)
{
    if (from.size() == 0)
        refuse(GPC_ERROR_INVALID_ARGUMENT, call, ": there are no elements");
}

template <typename Result, typename From>
size_t position_of(const char *call, const queue &target, const From &from, gpc_operator which)
{
    check_not_empty(call, from);
    const device owner = target.device();
    const buffer<result_or_element<Result, From>> value(owner, 1);
    const buffer<uint64_t> position(owner, 1);
    const gpc_array array = output_array(call, position, 1);
    auto desc = reduce_desc(which);
    desc.position = &array;
    detail::prepare_to_block(target);
    combine(call, target, gpc_enqueue_reduce, value, 1, from, desc);
    return target.read(position)[0];
}

template <typename Queue, typename Keys>
auto sort(const Queue &target, const gpc_array *to, const Keys &keys, order direction,
          gpc_sort_desc desc = sized<gpc_sort_desc>())
{
    const gpc_array from = input_array(keys);
    desc.flags = static_cast<uint32_t>(direction);
    return target.enqueue(gpc_enqueue_sort, to, &from, keys.size(), &desc);
}

} // namespace detail

/* Combines the elements into the one element of `to`, in its type. */
template <typename Queue, typename To, typename From,
          typename = std::enable_if_t<!std::is_convertible_v<From, operation>>>
auto reduce(const Queue &target, To &&to, const From &from, const operation &op = {})
{
    return detail::combine("gpc::reduce", target, gpc_enqueue_reduce, to, 1, from,
                           detail::reduce_desc(op));
}

/* These return the result. It has the elements' type unless another is named, as in sum<double>. */
template <typename Result = void, typename From>
auto reduce(const queue &target, const From &from, const operation &op)
{
    const buffer<detail::result_or_element<Result, From>> result(target.device(), 1);
    detail::prepare_to_block(target);
    gpc::reduce(target, result, from, op);
    return target.read(result)[0];
}

template <typename Result = void, typename From> auto sum(const queue &target, const From &from)
{
    return gpc::reduce<Result>(target, from, operation(GPC_OPERATOR_SUM));
}

template <typename Result = void, typename From> auto min(const queue &target, const From &from)
{
    detail::check_not_empty("gpc::min", from);
    return gpc::reduce<Result>(target, from, operation(GPC_OPERATOR_MIN));
}

template <typename Result = void, typename From> auto max(const queue &target, const From &from)
{
    detail::check_not_empty("gpc::max", from);
    return gpc::reduce<Result>(target, from, operation(GPC_OPERATOR_MAX));
}

/* The position of the first least or greatest element, compared as `Result` if that is named. */
template <typename Result = void, typename From>
size_t argmin(const queue &target, const From &from)
{
    return detail::position_of<Result>("gpc::argmin", target, from, GPC_OPERATOR_MIN);
}

template <typename Result = void, typename From>
size_t argmax(const queue &target, const From &from)
{
    return detail::position_of<Result>("gpc::argmax", target, from, GPC_OPERATOR_MAX);
}

/* `to` may be `from`. */
template <typename Queue, typename To, typename From>
auto inclusive_scan(const Queue &target, To &&to, const From &from, const operation &op = {})
{
    return detail::combine("gpc::inclusive_scan", target, gpc_enqueue_scan, to, from.size(), from,
                           detail::reduce_desc(op));
}

template <typename Queue, typename To, typename From>
auto exclusive_scan(const Queue &target, To &&to, const From &from, const operation &op = {})
{
    return detail::combine("gpc::exclusive_scan", target, gpc_enqueue_scan, to, from.size(), from,
                           detail::reduce_desc(op, GPC_SCAN_EXCLUSIVE));
}

/* The sorts are stable, and the first two work in place. */
template <typename Queue, typename Keys>
auto sort(const Queue &target, Keys &&keys, order direction = order::ascending)
{
    const gpc_array to = detail::output_array("gpc::sort", keys, keys.size());
    return detail::sort(target, &to, keys, direction);
}

template <typename Queue, typename Keys, typename Values>
auto sort_by_key(const Queue &target, Keys &&keys, Values &&values,
                 order direction = order::ascending)
{
    const gpc_array to = detail::output_array("gpc::sort_by_key", keys, keys.size());
    const gpc_array moved = detail::output_array("gpc::sort_by_key", values, keys.size());
    auto desc = detail::sized<gpc_sort_desc>();
    desc.values_to = desc.values_from = &moved;
    desc.source = element<detail::value_of<Values>>::source;
    return detail::sort(target, &to, keys, direction, desc);
}

/* Writes the positions that would sort the keys, and leaves the keys as they are. */
template <typename Queue, typename To, typename Keys>
auto argsort(const Queue &target, To &&to, const Keys &keys, order direction = order::ascending)
{
    const gpc_array positions = detail::output_array("gpc::argsort", to, keys.size());
    auto desc = detail::sized<gpc_sort_desc>();
    desc.values_to = &positions;
    return detail::sort(target, nullptr, keys, direction, desc);
}

/* Copies the elements that pass a test to the start of `to`, and their number to the one element of
 * `kept`. The test is an expression such as "x > 0", or integers that are not zero. */
template <typename Queue, typename To, typename Kept, typename From, typename Test>
auto select(const Queue &target, To &&to, Kept &&kept, const From &from, const Test &test)
{
    input elements(from);
    const gpc_array result = detail::output_array("gpc::select", to, from.size());
    const gpc_array count = detail::output_array("gpc::select", kept, 1);
    auto desc = detail::sized<gpc_select_desc>();
    const gpc_array *source = elements.template describe<detail::value_of<To>>(desc);
    if constexpr (std::is_convertible_v<Test, std::string>) {
        const std::string predicate = test;
        desc.predicate = predicate.c_str();
        return target.enqueue(gpc_enqueue_select, &result, &count, source, from.size(), &desc);
    } else {
        if (test.size() != from.size())
            detail::refuse(GPC_ERROR_INVALID_ARGUMENT, "gpc::select: there are ", test.size(),
                           " flags for ", from.size(), " elements");
        const gpc_array flags = detail::input_array(test);
        desc.keep = &flags;
        return target.enqueue(gpc_enqueue_select, &result, &count, source, from.size(), &desc);
    }
}

/* The bins divide the range evenly. With no range, bin k counts the numbers from k up to k + 1. */
template <typename Queue, typename Bins, typename From>
auto histogram(const Queue &target, Bins &&bins, const From &from, double low = 0, double high = 0)
{
    input elements(from);
    const gpc_array result = detail::output_array("gpc::histogram", bins, bins.size());
    auto desc = detail::sized<gpc_histogram_desc>();
    desc.low = low;
    desc.high = high;
    const gpc_array *source = elements.template describe<detail::value_of<Bins>>(desc);
    return target.enqueue(gpc_enqueue_histogram, &result, bins.size(), source, from.size(), &desc);
}

} // namespace gpc

#endif
