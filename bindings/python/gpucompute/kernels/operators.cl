/* The operators of NumPy that C lacks, for the type T. */
#ifdef IS_FLOAT

static T floored_remainder(T a, T b)
{
    T rest = fmod(a, b);
    if (rest == 0)
        return copysign((T)0, b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

/* Taking the exact remainder away first keeps the quotient from rounding up to the next integer. */
static T floored_quotient(T a, T b)
{
    if (b == 0)
        return a / b;
    T rest = fmod(a, b);
    T quotient = rint((a - rest) / b) - (rest != 0 && (rest < 0) != (b < 0));
    return quotient == 0 ? copysign((T)0, a / b) : quotient;
}

#else

/* Dividing the most negative number by -1 overflows, which C leaves undefined. */
static bool is_minus_one(T b)
{
    return b < 0 && b == (T)-1;
}

static T floored_remainder(T a, T b)
{
    T rest = b == 0 || is_minus_one(b) ? 0 : a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static T floored_quotient(T a, T b)
{
    if (b == 0 || is_minus_one(b))
        return b ? (T)-(ulong)a : 0;
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static T power(T base, T exponent)
{
    ulong result = 1, square = base;
    for (ulong bits = exponent; bits; bits >>= 1, square *= square)
        if (bits & 1)
            result *= square;
    return result;
}

#endif
