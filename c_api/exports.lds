/* The C API, and nothing of C++, Abseil or a vendor's runtime. */
{
  global: weft_*;
  local: *;
};
