#include "cli/command.h"

int main(void) {
    return VMS_EXIT_ERROR;
}
