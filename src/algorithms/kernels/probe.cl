/* Never launched. The parameters' descriptions give the size and alignment of a caller's type. */
#include "source"

typedef
#include "type"
    gpc_probed;

/* A pointer to an array is described as one to its first element, but this has all of it. */
typedef struct {
    gpc_probed element;
} gpc_probed_whole;

kernel void gpc_probe(global gpc_probed *elements, global gpc_probed_whole *wholes)
{
}
