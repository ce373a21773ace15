/* Never launched. The parameter's description gives the size and alignment of a caller's type. */
#include "source"

typedef
#include "type"
    gpc_probed;

kernel void gpc_probe(global gpc_probed *elements)
{
}
