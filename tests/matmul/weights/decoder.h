// A reader of the stored format, written from docs/weights.md. It uses none of
// the layout code that the packer and the kernels share.

#ifndef WEFT_TESTS_MATMUL_WEIGHTS_DECODER_H_
#define WEFT_TESTS_MATMUL_WEIGHTS_DECODER_H_

#include <string_view>
#include <vector>

namespace weft::test {

// Returns [experts][n][k]. Filler that is not zero fails the test.
std::vector<double> Decode(std::string_view file);

}  // namespace weft::test

#endif  // WEFT_TESTS_MATMUL_WEIGHTS_DECODER_H_
