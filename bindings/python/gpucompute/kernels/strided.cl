/* Walks OPERANDS arrays of one shape, each with its own strides in bytes. The innermost of the
 * `count` axes comes first. There is room for AXES. */
typedef struct {
    long count;
    struct {
        long length, strides[OPERANDS];
    } axes[AXES];
} gpucompute_layout;

/* Declares `offsets`, which has each array's offset of this item's element. It is a macro so that
 * the layout is read where the launch put it, and is not copied for each item. */
#define GPUCOMPUTE_LOCATE(offsets, layout)                                                         \
    long offsets[OPERANDS] = {0};                                                                  \
    ulong rest = get_global_id(0);                                                                 \
    _Pragma("unroll") for (int axis = 0; axis < AXES; axis++) {                                    \
        if (axis < layout.count) {                                                                 \
            ulong outer = axis + 1 < layout.count ? rest / layout.axes[axis].length : 0;           \
            long at = rest - outer * layout.axes[axis].length;                                     \
            _Pragma("unroll") for (int k = 0; k < OPERANDS; k++)                                   \
                offsets[k] += at * layout.axes[axis].strides[k];                                   \
            rest = outer;                                                                          \
        }                                                                                          \
    }
