#include "random_case.h"
#include "support.h"

static void random_graphs_agree_with_a_sequential_model(void **state)
{
    run_random_cases(true);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(random_graphs_agree_with_a_sequential_model),
    };
    return RUN_TESTS(tests, argc, argv);
}
