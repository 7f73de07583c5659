# Defines weft::weft for find_package(weft), wherever the package is unpacked.

find_path(WEFT_DLPACK_INCLUDE_DIR dlpack/dlpack.h)
if(NOT WEFT_DLPACK_INCLUDE_DIR)
  set(weft_FOUND FALSE)
  set(weft_NOT_FOUND_MESSAGE
    "weft.h needs dlpack/dlpack.h: install libdlpack-dev, or set WEFT_DLPACK_INCLUDE_DIR.")
elseif(NOT TARGET weft::weft)
  get_filename_component(_weft_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(weft::weft SHARED IMPORTED)
  set_target_properties(weft::weft PROPERTIES
    IMPORTED_LOCATION "${_weft_prefix}/lib/libweft.so"
    IMPORTED_SONAME libweft.so
    INTERFACE_INCLUDE_DIRECTORIES "${_weft_prefix}/include;${WEFT_DLPACK_INCLUDE_DIR}")
  unset(_weft_prefix)
endif()
