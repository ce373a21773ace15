/* Memory with an element type and a size, and images. */
#ifndef GPUCOMPUTE_CXX_MEMORY_HPP
#define GPUCOMPUTE_CXX_MEMORY_HPP

#include <gpucompute/cxx/device.hpp>

#include <iterator>
#include <type_traits>

namespace gpc {
namespace detail {

/* The elements of anything that has data() and size(), or of a C array. */
template <typename Container>
using element_of = std::remove_pointer_t<decltype(std::data(std::declval<Container &>()))>;

template <typename T> size_t bytes_of(size_t count)
{
    static_assert(std::is_trivially_copyable_v<T>, "a device's memory is copied as bytes");
    if (count > SIZE_MAX / sizeof(T))
        refuse(GPC_ERROR_LIMIT, "gpc: ", count, " elements of ", sizeof(T), " bytes are too many");
    return count * sizeof(T);
}

inline void check_part(size_t offset, size_t count, size_t size)
{
    if (offset > size || count > size - offset)
        refuse(GPC_ERROR_INVALID_ARGUMENT, "gpc: ", count, " elements from position ", offset,
               " do not fit in ", size);
}

} // namespace detail

/* Elements at an address, on the host or a device, that something else owns. Only those that the
 * host can reach may be indexed or iterated over. */
template <typename T> class span {
public:
    using value_type = std::remove_const_t<T>;

    span() noexcept = default;
    span(T *data, size_t size) noexcept : data_(data), size_(size) {}

    T *data() const noexcept { return data_; }
    size_t size() const noexcept { return size_; }
    T &operator[](size_t index) const noexcept { return data_[index]; }
    T *begin() const noexcept { return data_; }
    T *end() const noexcept { return data_ + size_; }

    span sub(size_t offset, size_t count) const
    {
        detail::check_part(offset, count, size_);
        return {data_ + offset, count};
    }

protected:
    T *data_ = nullptr;
    size_t size_ = 0;
};

/* USM with one owner. It may be destroyed while commands still use it. */
template <typename T> class allocation : public span<T> {
public:
    allocation() noexcept = default;

    allocation(const device &owner, size_t count, gpc_memory_kind kind = GPC_MEMORY_DEVICE)
        : context_(owner.context())
    {
        auto desc = detail::sized<gpc_alloc_desc>();
        desc.kind = kind;
        desc.size = detail::bytes_of<T>(count);
        desc.alignment = alignof(T);
        void *pointer;
        check(gpc_alloc_with(owner, &desc, &pointer));
        this->data_ = static_cast<T *>(pointer);
        this->size_ = count;
    }

    allocation(allocation &&other) noexcept
        : span<T>(std::exchange<span<T>>(other, {})), context_(std::move(other.context_))
    {}

    allocation &operator=(allocation other) noexcept
    {
        std::swap<span<T>>(*this, other);
        std::swap(context_, other.context_);
        return *this;
    }

    ~allocation()
    {
        if (this->data_)
            gpc_free(context_, this->data_);
    }

private:
    context context_{adopt, nullptr};
};

/* Memory that the library places, and whose commands it orders across queues and devices. */
template <typename T>
class buffer : public handle<gpc_buffer, gpc_buffer_retain, gpc_buffer_release> {
public:
    using value_type = T;

    buffer() noexcept = default;
    buffer(adopt_t, gpc_buffer *raw) : handle(adopt, raw), size_(info().size / sizeof(T)) {}
    buffer(retain_t, gpc_buffer *raw) : handle(retain, raw), size_(info().size / sizeof(T)) {}

    /* The contents are undefined. */
    buffer(const context &owner, size_t count, gpc_access access = GPC_ACCESS_DEFAULT)
        : buffer(owner, nullptr, count, access)
    {}

    /* Copies a container of the host's before it returns. */
    template <typename Container, typename = detail::element_of<const Container>>
    buffer(const context &owner, const Container &contents, gpc_access access = GPC_ACCESS_DEFAULT)
        : buffer(owner, std::data(contents), std::size(contents), access)
    {
        static_assert(std::is_same_v<detail::element_of<const Container> const, const T>,
                      "the contents have another element type");
    }

    size_t size() const noexcept { return raw_ ? size_ : 0; }
    gpc_buffer_info info() const { return detail::query(gpc_buffer_query, raw_); }

    /* A view of some elements, which is a buffer too. */
    buffer sub(size_t offset, size_t count, gpc_access access = GPC_ACCESS_DEFAULT) const
    {
        detail::check_part(offset, count, size());
        buffer part = *this;
        if (count) {
            gpc_buffer *raw;
            check(gpc_buffer_create_sub(raw_, offset * sizeof(T), count * sizeof(T), access, &raw));
            part = {adopt, raw};
        }
        part.size_ = count;
        return part;
    }

private:
    buffer(const context &owner, const void *data, size_t count, gpc_access access) : size_(count)
    {
        auto desc = detail::sized<gpc_buffer_desc>();
        desc.size = sizeof(T); /* The C API has no empty buffer, so one has an unseen element. */
        if (count) {
            desc.access = access;
            desc.size = detail::bytes_of<T>(count);
            desc.data = data;
        }
        check(gpc_buffer_create(owner, &desc, &raw_));
    }

    size_t size_ = 0;
};

template <typename Container, typename... Access>
buffer(const context &, const Container &, Access...)
    -> buffer<std::remove_const_t<detail::element_of<const Container>>>;

class image : public handle<gpc_image, gpc_image_retain, gpc_image_release> {
public:
    using handle::handle;

    image(const device &owner, const gpc_image_desc &desc)
    {
        check(gpc_image_create(owner, &desc, &raw_));
    }

    gpc_image_info info() const { return detail::query(gpc_image_query, raw_); }
};

class sampler : public handle<gpc_sampler, gpc_sampler_retain, gpc_sampler_release> {
public:
    using handle::handle;

    sampler(const device &owner, const gpc_sampler_desc &desc)
    {
        check(gpc_sampler_create(owner, &desc, &raw_));
    }
};

namespace detail {

/* What a command needs to know of a buffer. A span is the same for all other memory. */
template <typename T> struct buffer_view {
    using value_type = T;
    gpc_buffer *raw;
    size_t count;

    size_t size() const noexcept { return count; }
};

template <typename T> buffer_view<T> view(const buffer<T> &memory) noexcept
{
    return {memory.get(), memory.size()};
}

template <typename Container> span<element_of<Container>> view(Container &memory) noexcept
{
    static_assert(std::is_trivially_copyable_v<element_of<Container>>,
                  "a device's memory is copied as bytes");
    return {std::data(memory), std::size(memory)};
}

template <typename Memory>
using value_of = typename decltype(view(std::declval<Memory &>()))::value_type;

template <typename T> std::true_type is_ours(const span<T> *);
template <typename T> std::true_type is_ours(const buffer<T> *);
std::false_type is_ours(...);

/* Whether it is a buffer, an allocation or a span, and not a container of the host's. */
template <typename Memory>
inline constexpr bool is_device_memory =
    decltype(is_ours(std::declval<std::decay_t<Memory> *>()))::value;

template <typename T> gpc_pitched pitched(buffer_view<T> memory) noexcept
{
    return {nullptr, memory.raw, 0, 0, 0};
}

template <typename T> gpc_pitched pitched(span<T> memory) noexcept
{
    return {memory.data(), nullptr, 0, 0, 0};
}

template <typename View> inline constexpr bool is_buffer = false;
template <typename T> inline constexpr bool is_buffer<buffer_view<T>> = true;

/* As view(), for memory that a command writes. */
template <typename Memory> auto output(Memory &memory) noexcept
{
    auto result = view(memory);
    if constexpr (!is_buffer<decltype(result)>)
        static_assert(!std::is_const_v<element_of<Memory>>, "the destination is const");
    return result;
}

inline void check_sizes(const char *call, size_t to, size_t from)
{
    if (to != from)
        refuse(GPC_ERROR_INVALID_ARGUMENT, call, ": the destination has ", to,
               " elements and the source has ", from);
}

} // namespace detail

} // namespace gpc

#endif
