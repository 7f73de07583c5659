// What both C examples start with.

#ifndef WEFT_EXAMPLES_C_SUPPORT_H_
#define WEFT_EXAMPLES_C_SUPPORT_H_

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft.h>

static void Check(weft_status status) {
  if (status == WEFT_OK) return;
  fprintf(stderr, "%s\n", weft_last_error());
  exit(1);
}

// The program's argument is a simulated architecture, or `gpu`.
static weft_device* Open(int argc, char** argv) {
  const char* name = argc > 1 ? argv[1] : "sm90";
  weft_device* device;
  Check(strcmp(name, "gpu") == 0 ? weft_open_gpu(0, &device)
                                 : weft_open_simulator(name, &device));
  return device;
}

#endif  // WEFT_EXAMPLES_C_SUPPORT_H_
