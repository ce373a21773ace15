#include "arguments.c"
