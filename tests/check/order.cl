/* Kernels that are right by themselves, and race only with other commands. */

kernel void produce(global uint *to, uint value)
{
    to[get_global_id(0)] = value;
}

kernel void consume(global uint *to, global const uint *from)
{
    to[get_global_id(0)] = from[get_global_id(0)] + 1;
}

/* Sets `flag` last, so that the host can see that it has run without asking the library. */
kernel void produce_and_tell(global uint *to, global volatile uint *flag)
{
    *to = 7;
    *flag = 1;
}

kernel void count(global uint *counter)
{
    atomic_inc(counter);
}

kernel void count_down(global uint *word)
{
    --*word;
}

/* Each item touches one byte, `stride` from the last. `token` is only there to be named. */
kernel void set_bytes(global uchar *to, uint stride, global uchar *token)
{
    to[get_global_id(0) * stride] = 1;
}

kernel void get_bytes(global const uchar *from, uint stride, global uchar *token)
{
    if (from[get_global_id(0) * stride] > 1) /* which no byte is */
        *token = 0;
}

kernel void paint(write_only image2d_t to, int row)
{
    write_imageui(to, (int2)(get_global_id(0), row), (uint4)(5));
}

kernel void look(global uint *to, read_only image2d_t from, int row)
{
    to[get_global_id(0)] = read_imageui(from, (int2)(get_global_id(0), row)).x;
}
