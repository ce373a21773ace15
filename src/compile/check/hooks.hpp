/* Linked into each module of the checking device, with no instrumentation of its own. It defines
 * the functions that the compiler's sanitizers call, and those of the C library that touch a
 * kernel's memory, and passes them on to the backend. All are hidden, so a kernel never meets a
 * real sanitizer, even in a program that has one. */
extern "C" {
/* The initialisers of the module's variables run as it is loaded, and are not checked. */
__attribute__((visibility("default"))) check_calls __gpc_check_calls = {
    [](const void *, unsigned long, check_access, const void *) {}, [](const void *) {}, [] {},
    [](const void *) {}};
__attribute__((visibility("default"))) unsigned __gpc_check_width = __GPC_CHECK;
unsigned long strtoul(const char *, char **, int);
int snprintf(char *, unsigned long, const char *, ...);
}
#define calls __gpc_check_calls
#define FROM __builtin_return_address(0)
#pragma GCC visibility push(hidden)
using size_t = unsigned long;
using word = unsigned long long;

static inline __attribute__((always_inline)) bool is_own_stack(const void *at, size_t size)
{
    char here;
    return (size_t)at - (size_t)&here < CHECK_STACK_SLACK / 2 && size <= CHECK_STACK_SLACK / 2;
}

static inline __attribute__((always_inline)) void access(const void *at, size_t size, check_access kind,
                                                         const void *from)
{
    if (!is_own_stack(at, size))
        calls.access(at, size, kind, from);
    else if (kind == CHECK_WRITE && *(const word *)((size_t)at & -sizeof(word)) == CHECK_CANARY)
        calls.near_canary(from);
}

extern "C" {

/* ThreadSanitizer's plain accesses */

void __tsan_init() {}
void __tsan_func_entry(void *from) { calls.enter(from); }
void __tsan_func_exit() { calls.leave(); }
void __tsan_read_range(void *at, size_t size) { access(at, size, CHECK_READ, FROM); }
void __tsan_write_range(void *at, size_t size) { access(at, size, CHECK_WRITE, FROM); }
void __tsan_vptr_read(void *at) { access(at, sizeof at, CHECK_READ, FROM); }
void __tsan_vptr_update(void *at, void *) { access(at, sizeof at, CHECK_WRITE, FROM); }

#define ACCESS(name, size, kind)                                                                   \
    void __tsan_##name##size(void *at) { access(at, size, kind, FROM); }                     \
    void __tsan_unaligned_##name##size(void *at) { access(at, size, kind, FROM); }
#define ACCESSES(size)                                                                             \
    ACCESS(read, size, CHECK_READ) ACCESS(volatile_read, size, CHECK_VOLATILE_READ)                \
    ACCESS(write, size, CHECK_WRITE) ACCESS(volatile_write, size, CHECK_VOLATILE_WRITE)
ACCESSES(1) ACCESSES(2) ACCESSES(4) ACCESSES(8) ACCESSES(16)

/* Its atomics, which it leaves to the hooks to carry out */

static void fence(int order, unsigned scope)
{
    if (order != __ATOMIC_RELAXED)
        calls.fence(scope | (order != __ATOMIC_RELEASE ? CHECK_FENCE_ACQUIRES : 0) |
                    (order >= __ATOMIC_RELEASE ? CHECK_FENCE_RELEASES : 0));
}

/* The preludes use a signal fence for one that covers a group. */
void __tsan_atomic_signal_fence(int order) { fence(order, 0); }
void __tsan_atomic_thread_fence(int order)
{
    fence(order, CHECK_FENCE_SPANS_DEVICE);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

static void atomic(void *at, size_t size, check_access kind, int order, const void *from)
{
    if ((size_t)at % size)
        calls.misaligned(at, size, from);
    if (kind >= CHECK_ATOMIC_STORE && order >= __ATOMIC_RELEASE)
        fence(__ATOMIC_RELEASE, CHECK_FENCE_SPANS_DEVICE);
    access(at, size, kind, from);
}

#define UPDATE(bits, T, name, builtin, kind)                                                       \
    T __tsan_atomic##bits##_##name(T *at, T value, int order)                                      \
    {                                                                                              \
        atomic(at, sizeof(T), kind, order, FROM);                                                  \
        return builtin(at, value, __ATOMIC_SEQ_CST);                                               \
    }
#define FETCH(bits, T, name) UPDATE(bits, T, name, __atomic_##name, CHECK_ATOMIC_UPDATE)
#define COMPARE(bits, T, name, Result, Expected, seen, result)                                     \
    Result __tsan_atomic##bits##_compare_exchange_##name(T *at, Expected expected, T value, int order) \
    {                                                                                              \
        atomic(at, sizeof(T), CHECK_ATOMIC_COMPARE, order, FROM);                                  \
        bool swapped = __atomic_compare_exchange_n(at, seen, value, false, __ATOMIC_SEQ_CST,       \
                                                   __ATOMIC_SEQ_CST);                              \
        return result;                                                                             \
    }
#define ATOMICS(bits, T)                                                                           \
    T __tsan_atomic##bits##_load(T *at, int order)                                                 \
    {                                                                                              \
        atomic(at, sizeof(T), order ? CHECK_ACQUIRING_LOAD : CHECK_RELAXED_LOAD, order, FROM);     \
        return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                              \
    }                                                                                              \
    UPDATE(bits, T, store, __atomic_exchange_n, CHECK_ATOMIC_STORE)                                \
    UPDATE(bits, T, exchange, __atomic_exchange_n, CHECK_ATOMIC_STORE)                             \
    FETCH(bits, T, fetch_add) FETCH(bits, T, fetch_sub) FETCH(bits, T, fetch_and)                  \
    FETCH(bits, T, fetch_or) FETCH(bits, T, fetch_xor) FETCH(bits, T, fetch_nand)                  \
    COMPARE(bits, T, strong, int, T *, expected, swapped)                                          \
    COMPARE(bits, T, weak, int, T *, expected, swapped)                                            \
    COMPARE(bits, T, val, T, T, &expected, expected)
ATOMICS(8, unsigned char) ATOMICS(16, unsigned short) ATOMICS(32, unsigned) ATOMICS(64, word)

/* UndefinedBehaviorSanitizer, and the stack protector */

struct ubsan_type {
    unsigned short kind, info; /* an integer's info is its sign, under the logarithm of its bits */
    char name[1];
};
struct ubsan_site {
    const char *file;
    unsigned line, column;
    const ubsan_type *type;
    union {
        unsigned char alignment_logarithm;
        const ubsan_type *index_type;
    };
};

/* It is called for two of the checks. */
void __ubsan_handle_type_mismatch_v1(ubsan_site *site, void *at)
{
    size_t alignment = 1ul << site->alignment_logarithm;
    if ((size_t)at % alignment)
        calls.misaligned(at, alignment, FROM);
    calls.outside_object(at, FROM);
}

void __ubsan_handle_alignment_assumption(void *, void *at, size_t alignment)
{
    calls.misaligned(at, alignment, FROM);
}

/* An index may run on from one row into the next. GCC next tells whether it passes the end of the
 * whole variable, and clang does not. One that is a little below zero does no harm yet, and may get
 * a fuller finding. */
void __ubsan_handle_out_of_bounds(ubsan_site *site, size_t index)
{
    unsigned unused = 64 - (1u << (site->index_type->info >> 1));
    long value = site->index_type->info & 1 ? long(index << unused) >> unused : long(index);
    char deed[256];
    snprintf(deed, sizeof deed, "uses index %ld of an array of type %s", value, site->type->name);
#ifdef __clang__
    bool may_go_on = value > -256 && value < 0;
#else
    bool may_go_on = value > -256;
#endif
    const char *bracket = __builtin_strchr(site->type->name, '[');
    if (may_go_on)
        return calls.outside_array(deed, bracket ? strtoul(bracket + 1, 0, 10) : 0, value < 0, FROM);
    calls.fault("out of bounds", deed, FROM);
}

void __ubsan_handle_divrem_overflow(ubsan_site *, size_t, size_t divisor)
{
    if (divisor)
        calls.fault("division overflow", "divides the lowest integer by -1", FROM);
    calls.fault("division by zero", "divides an integer by zero", FROM);
}

/* These come with the check of division, and are no finding. */
void __ubsan_handle_add_overflow() {}
void __ubsan_handle_sub_overflow() {}
void __ubsan_handle_mul_overflow() {}
void __ubsan_handle_negate_overflow() {}

word __stack_chk_guard = CHECK_CANARY;
void __stack_chk_fail() { calls.lost_canary(FROM); }

/* The C library */

static void *move(void *to, const void *from, size_t size, const void *caller)
{
    if (size) {
        access(from, size, CHECK_READ, caller);
        access(to, size, CHECK_WRITE, caller);
    }
    typedef word __attribute__((aligned(1), may_alias)) loose_word;
    size_t done = 0;
    if ((size_t)to - (size_t)from < size)
        while (size--)
            ((char *)to)[size] = ((const char *)from)[size];
    else if (size % sizeof(word) == 0)
        for (; done < size / sizeof(word); done++)
            ((loose_word *)to)[done] = ((const loose_word *)from)[done];
    else
        for (; done < size; done++)
            ((char *)to)[done] = ((const char *)from)[done];
    return to;
}

static void *fill(void *to, int byte, size_t size, const void *caller)
{
    if (size)
        access(to, size, CHECK_WRITE, caller);
    while (size--)
        ((char *)to)[size] = char(byte);
    return to;
}

/* Later releases of clang call the second name of each. */
#define BOTH(name, parameters, call)                                                               \
    void *name parameters { return call; }                                                         \
    void *__tsan_##name parameters { return call; }
BOTH(memcpy, (void *to, const void *from, size_t size), move(to, from, size, FROM))
BOTH(memmove, (void *to, const void *from, size_t size), move(to, from, size, FROM))
BOTH(memset, (void *to, int byte, size_t size), fill(to, byte, size, FROM))

int memcmp(const unsigned char *a, const unsigned char *b, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        access(a + i, 1, CHECK_READ, FROM);
        access(b + i, 1, CHECK_READ, FROM);
        if (a[i] != b[i])
            return a[i] - b[i];
    }
    return 0;
}

void *malloc(size_t size) { return calls.allocate(size); }
void free(void *pointer) { calls.release(pointer, FROM); }

/* The linker sends calls of each of these here. */
#define STORE(at, value) (access(at, sizeof *at, CHECK_WRITE, FROM), *at = value)
#define WITH_POINTER(name, T, Second)                                                              \
    __attribute__((visibility("default"))) T __real_##name(T, Second *);                           \
    T __wrap_##name(T x, Second *at)                                                               \
    {                                                                                              \
        Second second;                                                                             \
        x = __real_##name(x, &second);                                                             \
        STORE(at, second);                                                                         \
        return x;                                                                                  \
    }
#define MATHS(f, T)                                                                                \
    WITH_POINTER(frexp##f, T, int) WITH_POINTER(modf##f, T, T)                                     \
    __attribute__((visibility("default"))) void __real_sincos##f(T, T *, T *);                     \
    void __wrap_sincos##f(T x, T *sine, T *cosine)                                                 \
    {                                                                                              \
        T results[2];                                                                              \
        __real_sincos##f(x, results, results + 1);                                                 \
        STORE(sine, results[0]);                                                                   \
        STORE(cosine, results[1]);                                                                 \
    }
MATHS(f, float) MATHS(, double)

/* What declarations.hpp has */

host_work *__gpc_check_work() { return calls.work(); }
void __gpc_check_narrow_atomic() { calls.narrow_atomic(); }
word __gpc_check_meet(word items, word value) { return calls.meet(items, value, FROM); }
void *__gpc_check_variable(const check_variable *variable) { return calls.variable(variable, FROM); }
size_t __gpc_check_safe_distance() { return calls.safe_distance(); }

unsigned __gpc_check_barrier(unsigned place, unsigned flags)
{
    calls.describe_barrier(flags, place + 1);
    return flags;
}

void __gpc_check_move(const volatile void *origin, const volatile void *address, check_use use)
{
    calls.move((const void *)origin, (const void *)address, use, FROM);
}

void __gpc_check_bad_index(long index, size_t count)
{
    char deed[128];
    snprintf(deed, sizeof deed, "uses index %ld of a vector or a private array of %lu", index, count);
    calls.fault("out of bounds", deed, FROM);
}

void __gpc_check_peek(void *to, const volatile void *from, size_t size)
{
    access((const void *)from, size, CHECK_PEEK, FROM);
    while (size--)
        ((char *)to)[size] = ((const char *)from)[size];
}

void __gpc_check_outside_image(const portable_image *image, int x, int y, int z, bool writes)
{
    const int at[] = {x, y, z};
    calls.outside_image(image, at, writes, FROM);
}

#define BY_SIZE(operation, ...)                                                                    \
    (size == 2   ? operation((unsigned short *)at, __VA_ARGS__)                                    \
     : size == 4 ? operation((unsigned *)at, __VA_ARGS__)                                          \
                 : operation((word *)at, __VA_ARGS__))

word __gpc_check_begin_atomic(void *at, unsigned size, check_access kind)
{
    atomic(at, size, kind, __ATOMIC_RELAXED, FROM);
    return BY_SIZE(__atomic_load_n, __ATOMIC_RELAXED);
}

bool __gpc_check_end_atomic(void *at, unsigned size, word *seen, word changed)
{
    word expected = *seen;
    *seen = BY_SIZE(__sync_val_compare_and_swap, expected, changed);
    return *seen == expected;
}
}
