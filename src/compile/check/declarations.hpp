/* What hooks.hpp defines for the preludes to call. It comes first in every source that is built for
 * the checking device, after base/check_kernel.h. __GPC_CHECK is the size of a sub-group. */
#pragma GCC visibility push(hidden)
extern "C" {
host_work *__gpc_check_work() __attribute__((const));
unsigned __gpc_check_barrier(unsigned place, unsigned flags);
void __gpc_check_narrow_atomic();
unsigned long long __gpc_check_meet(unsigned long long items, unsigned long long value);
void *__gpc_check_variable(const check_variable *variable) __attribute__((const));
unsigned long __gpc_check_safe_distance() __attribute__((const));
void __gpc_check_move(const volatile void *origin, const volatile void *address, check_use use);
void __gpc_check_bad_index(long index, unsigned long count);
/* Copies bytes that the source may only be about to write. */
void __gpc_check_peek(void *to, const volatile void *from, unsigned long size);
void __gpc_check_outside_image(const portable_image *image, int x, int y, int z, bool writes);

/* An atomic function in two steps, of which only the first is an access to the checker. */
unsigned long long __gpc_check_begin_atomic(void *at, unsigned size, check_access kind);
bool __gpc_check_end_atomic(void *at, unsigned size, unsigned long long *seen,
                            unsigned long long changed);
}
#pragma GCC visibility pop

/* GCC does not report the accesses that pass a struct to a function or take one from it, so a
 * kernel's entry has all calls inlined. */
#define __GPC_CHECK_FLAT __attribute__((flatten))

/* For a function that touches only the library's own memory, and is called often. */
#define __GPC_UNCHECKED static __attribute__((noinline, no_sanitize("thread", "alignment")))

/* Stands for the preludes' thread-local pointer, each use of which would be a checked access. */
struct __gpc_check_work_pointer {
    __attribute__((always_inline)) host_work *operator->() const { return __gpc_check_work(); }
    __attribute__((always_inline)) operator host_work *() const { return __gpc_check_work(); }
    __attribute__((always_inline)) void operator=(host_work *) const {}
};
