/* Modules and kernels, and what a launch takes: a range and arguments. */
#ifndef GPUCOMPUTE_CXX_KERNEL_HPP
#define GPUCOMPUTE_CXX_KERNEL_HPP

#include <gpucompute/cxx/memory.hpp>

#include <string_view>

namespace gpc {

class module : public handle<gpc_module, gpc_module_retain, gpc_module_release> {
public:
    using handle::handle;

    /* Builds or loads source, a binary or a bundle. */
    module(const device &owner, std::string_view code, const std::string &options = {})
    {
        auto desc = detail::sized<gpc_module_desc>();
        desc.code = code.empty() ? "" : code.data();
        desc.size = code.size();
        desc.options = options.c_str();
        check(gpc_module_create(owner, &desc, &raw_));
    }

    module(const device &owner, const gpc_module_desc &desc)
    {
        check(gpc_module_create(owner, &desc, &raw_));
    }

    static gpc::module from_file(const device &owner, const std::string &path,
                                 const std::string &options = {})
    {
        auto desc = detail::sized<gpc_module_desc>();
        desc.path = path.c_str();
        desc.options = options.c_str();
        return {owner, desc};
    }

    /* Links modules that were built with GPC_MODULE_RELOCATABLE. */
    static gpc::module link(const std::vector<gpc::module> &parts)
    {
        const std::vector<gpc_module *> inputs(parts.begin(), parts.end());
        gpc::module linked;
        check(gpc_module_link(inputs.data(), inputs.size(), &linked.raw_));
        return linked;
    }

    gpc_module_info info() const { return detail::query(gpc_module_query, raw_); }

    /* A program-scope variable, as the elements that it holds. The module must outlive its use. */
    template <typename T> span<T> global(const std::string &name) const
    {
        void *address;
        size_t bytes;
        check(gpc_module_find_global(raw_, name.c_str(), &address, &bytes));
        if (bytes % sizeof(T))
            detail::refuse(GPC_ERROR_INVALID_ARGUMENT, "gpc::module::global: ", name, " has ",
                           bytes, " bytes, and an element has ", sizeof(T));
        return {static_cast<T *>(address), bytes / sizeof(T)};
    }
};

class kernel : public handle<gpc_kernel, gpc_kernel_retain, gpc_kernel_release> {
public:
    using handle::handle;

    kernel(const gpc::module &owner, const std::string &name)
    {
        check(gpc_kernel_create(owner, name.c_str(), &raw_));
    }
    kernel(const gpc::module &owner, const gpc_kernel_desc &desc)
    {
        check(gpc_kernel_create_with(owner, &desc, &raw_));
    }

    gpc_kernel_info info() const { return detail::query(gpc_kernel_query, raw_); }
};

/* The work-items of a launch: `n`, `{width, height}` or `gpc::range(n).in_groups_of(256)`. */
struct range : gpc_range {
    range(const gpc_range &other) noexcept : gpc_range(other) {}

    template <typename... Size, typename = std::enable_if_t<(std::is_integral_v<Size> && ...)>>
    range(Size... sizes) : gpc_range{sizeof...(Size), 0, {checked<uint64_t>(sizes)...}, {}, {}, {}}
    {
        static_assert(sizeof...(Size) >= 1 && sizeof...(Size) <= 3, "a range has 1 to 3 sizes");
    }

    template <typename X, typename Y = int, typename Z = int>
    [[nodiscard]] range in_groups_of(X x, Y y = 1, Z z = 1) const
    {
        range result = *this;
        set(result.group, x, y, z);
        return result;
    }

    template <typename X, typename Y = int, typename Z = int>
    [[nodiscard]] range in_clusters_of(X x, Y y = 1, Z z = 1) const
    {
        range result = *this;
        set(result.cluster, x, y, z);
        return result;
    }

    template <typename X, typename Y = int, typename Z = int>
    [[nodiscard]] range starting_at(X x, Y y = 0, Z z = 0) const
    {
        range result = *this;
        set(result.offset, x, y, z);
        return result;
    }

    [[nodiscard]] range cooperative() const noexcept
    {
        range result = *this;
        result.flags |= GPC_RANGE_COOPERATIVE;
        return result;
    }

private:
    template <typename Field, typename Number> static Field checked(Number number)
    {
        static_assert(std::is_integral_v<Number>, "a range is made of integers");
        bool fits = static_cast<Field>(number) == static_cast<uint64_t>(number);
        if constexpr (std::is_signed_v<Number>)
            fits = fits && number >= 0;
        if (!fits)
            detail::refuse(GPC_ERROR_INVALID_ARGUMENT, "gpc::range: ", number, " is out of range");
        return static_cast<Field>(number);
    }

    template <typename Field, typename... Number> static void set(Field *field, Number... numbers)
    {
        ((*field++ = checked<Field>(numbers)), ...);
    }
};

/* Arguments: local memory for so many elements, a buffer that the kernel only reads, and one that
 * it overwrites whole. */
template <typename T> gpc_local_ local(size_t count)
{
    return gpc_local_{detail::bytes_of<T>(count)};
}
template <typename T> gpc_read_ read_only(const buffer<T> &memory) noexcept
{
    return gpc_read_{memory.get()};
}
template <typename T> gpc_overwrite_ overwrite(const buffer<T> &memory) noexcept
{
    return gpc_overwrite_{memory.get()};
}

namespace detail {

/* What the C API takes for an argument. */
template <typename T> auto argument(const T &value) noexcept
{
    if constexpr (std::is_same_v<T, image> || std::is_same_v<T, sampler>)
        return value.get();
    else if constexpr (!is_device_memory<T>) {
        static_assert(std::is_trivially_copyable_v<T>,
                      "a kernel takes plain values; put a container in a gpc::buffer");
        return value;
    } else if constexpr (is_buffer<decltype(view(value))>)
        return value.get();
    else
        return value.data();
}

template <typename... Args> auto arguments(const Args &...args) noexcept
{
    return gpc_args_<decltype(argument(args))...>(argument(args)...);
}

} // namespace detail

} // namespace gpc

#endif
