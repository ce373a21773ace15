/* What stands in for C's compound literals when macros such as GPC_RANGE are used from C++.
 *
 * In C, the pointer that such a macro gives is valid until the end of the enclosing block, so it
 * can be kept in a variable. A C++ temporary ends with its statement, and an expression has no way
 * to ask for more. So the value is copied to storage of the calling thread. There is one piece for
 * each use of a macro and each depth of the stack at which that use is reached: a loop reuses its
 * piece, and a recursive call gets another. The classes of gpucompute.hpp do not need this. */
#ifndef GPUCOMPUTE_CXX_LITERAL_HPP
#define GPUCOMPUTE_CXX_LITERAL_HPP

#include <stddef.h>
#include <stdint.h>

extern "C++" {
#include <map>
#include <new>
#include <utility>
#include <vector>

/* The return address tells the uses of a macro apart, even where the compiler has inlined a
 * function into itself, and the address of the temporary tells the depths apart. */
__attribute__((noinline)) inline void *gpc_storage_(uintptr_t temporary, size_t size,
                                                    size_t alignment)
{
    using table = std::map<std::pair<uintptr_t, uintptr_t>, std::vector<char>>;
    /* A plain pointer, because destructors of static objects come here after `owner` has ended. */
    thread_local table *pieces;
    if (!pieces) {
        thread_local struct owner {
            ~owner() { delete std::exchange(pieces, nullptr); }
        } owner;
        pieces = new table;
    }
    auto &piece = (*pieces)[{reinterpret_cast<uintptr_t>(__builtin_return_address(0)), temporary}];
    piece.resize(size + alignment);
    return piece.data() + (-reinterpret_cast<uintptr_t>(piece.data()) & (alignment - 1));
}

template <typename T> __attribute__((always_inline)) inline T *gpc_address_(T &&temporary)
{
    return ::new (gpc_storage_(reinterpret_cast<uintptr_t>(&temporary), sizeof(T), alignof(T)))
        T(temporary);
}
}

#endif
