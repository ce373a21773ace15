/* Errors as exceptions, and the ownership of handles. */
#ifndef GPUCOMPUTE_CXX_HANDLE_HPP
#define GPUCOMPUTE_CXX_HANDLE_HPP

#include <gpucompute/gpucompute.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace gpc {

/* What every failure throws. what() is the library's message, or the whole log of a build. */
class error : public std::runtime_error {
public:
    error(gpc_status status, const std::string &message, int64_t native = 0)
        : std::runtime_error(message), status_(status), native_(native)
    {}

    gpc_status status() const noexcept { return status_; }

    /* The driver's own code, or 0 when the error is not a driver's. */
    int64_t native() const noexcept { return native_; }

private:
    gpc_status status_;
    int64_t native_;
};

namespace detail {

[[noreturn, gnu::cold, gnu::noinline]] inline void throw_last_error(gpc_status status)
{
    throw error(status, gpc_last_error(), gpc_last_native_error());
}

/* Throws for a mistake that this interface finds itself. The message is made of texts and numbers,
 * which are only put together here, so that a check costs its caller one comparison. */
template <typename... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(gpc_status status, Parts... parts)
{
    std::string message;
    auto append = [&](auto part) {
        if constexpr (std::is_integral_v<decltype(part)>)
            message += std::to_string(part);
        else
            message += part;
    };
    (append(parts), ...);
    throw error(status, message);
}

} // namespace detail

/* Throws unless a call of the C API succeeded. */
inline void check(gpc_status status)
{
    if (status != GPC_OK)
        detail::throw_last_error(status);
}

namespace detail {

/* As check(), for the calls that may also give GPC_PENDING. */
inline bool has_ended(gpc_status status)
{
    if (status != GPC_PENDING)
        check(status);
    return status == GPC_OK;
}

/* A descriptor or a query's result, with its size set and every other field at its default. */
template <typename T> T sized() noexcept
{
    T result{};
    result.struct_size = sizeof result;
    return result;
}

template <typename Handle, typename Info>
Info query(gpc_status (*function)(Handle *, Info *), Handle *object)
{
    Info info = sized<Info>();
    check(function(object, &info));
    return info;
}

} // namespace detail

/* How a handle of the C API becomes an object: gpc::queue(gpc::adopt, raw) takes over the caller's
 * reference, and gpc::queue(gpc::retain, raw) adds one. */
inline constexpr struct adopt_t {
} adopt{};
inline constexpr struct retain_t {
} retain{};

/* One reference to an object of the library, or none. Copies share the object. */
template <typename T, void (*Retain)(T *), void (*Release)(T *)> class handle {
public:
    handle() noexcept = default;
    handle(adopt_t, T *raw) noexcept : raw_(raw) {}
    handle(retain_t, T *raw) noexcept : raw_(raw) { Retain(raw); }
    handle(const handle &other) noexcept : handle(retain, other.raw_) {}
    handle(handle &&other) noexcept : raw_(other.detach()) {}

    handle &operator=(handle other) noexcept
    {
        std::swap(raw_, other.raw_);
        return *this;
    }

    ~handle()
    {
        if (raw_)
            Release(raw_);
    }

    /* The C handle, borrowed. A temporary does not convert, since its handle ends with it. */
    T *get() const noexcept { return raw_; }
    operator T *() const &noexcept { return raw_; }
    operator T *() const && = delete;
    explicit operator bool() const &noexcept { return raw_ != nullptr; }
    explicit operator bool() const &&noexcept { return raw_ != nullptr; }

    /* Hands the reference to the caller. */
    [[nodiscard]] T *detach() noexcept { return std::exchange(raw_, nullptr); }

protected:
    T *raw_ = nullptr;
};

} // namespace gpc

#endif
