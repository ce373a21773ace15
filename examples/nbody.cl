/* One step of gravity among all pairs of bodies. A position's w is the body's mass. Each group
 * brings the bodies through local memory, one tile at a time. */
kernel void advance(global float4 *next, global const float4 *position, global float4 *velocity,
                    local float4 *tile, float step, float softening)
{
    int self = get_global_id(0), lane = get_local_id(0);
    int count = get_global_size(0), tile_size = get_local_size(0);
    float4 here = position[self];
    float3 pull = 0;

    for (int first = 0; first < count; first += tile_size) {
        tile[lane] = position[first + lane];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < tile_size; i++) {
            float3 apart = tile[i].xyz - here.xyz;
            float nearness = rsqrt(dot(apart, apart) + softening);
            pull += apart * (tile[i].w * nearness * nearness * nearness);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    float4 speed = velocity[self] + (float4)(pull * step, 0);
    velocity[self] = speed;
    next[self] = here + speed * step;
}
