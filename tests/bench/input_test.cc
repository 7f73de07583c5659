// Shapes files as people and spreadsheets save them, and CSV as it is written.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "weft/bench/input/csv.h"
#include "weft/bench/input/parse.h"
#include "weft/bench/input/product.h"
#include "weft/bench/input/routing.h"
#include "weft/bench/input/shapes_file.h"
#include "weft/bench/input/variant.h"

namespace weft::bench {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using namespace std::string_literals;

TEST(ShapesFile, ReadsEverySpellingOfOneTable) {
  const std::vector<Product> expected = {
      {"bert", "qkv", "mid", 1, 384, 2304, 768, false, true},
      {"gpt2", "a, \"b\"; c", "batched", 96, 1024, 64, 1024, true, false}};
  for (const char* text : {
           "source,name,class,batch,m,n,k,trans_a,trans_b\n"
           "bert,qkv,mid,1,384,2304,768,0,1\n"
           "gpt2,\"a, \"\"b\"\"; c\",batched,96,1024,64,1024,1,0",

           "\xEF\xBB\xBFSource;Name;CLASS;Batch;M;N;K;Trans A;TransB;;\r\n"
           "bert;qkv;Mid;1;384,00;2304;768;FALSE;TRUE;;\r\n;;;;;;;;;;\r\n"
           "gpt2;\"a, \"\"b\"\"; c\";BATCHED;96;1024;64;1024;TRUE;FALSE;;\r\n",

           "Shapes, in 2 "
           "rows\r\rk\tn\tm\tbatch\ttrans_b\ttrans_a\tname\tsource\r"
           " 768 \t2304.0\t384\t1\t1.0\t0.0\tqkv\tbert\r"
           "k\tn\tm\tbatch\ttrans_b\ttrans_a\tname\tsource\r"
           "1024\t64\t1024\t96\t0\t1\ta, \"b\"; c\tgpt2\r\r",
       }) {
    const absl::StatusOr<Shapes> shapes = ParseShapes(text);
    ASSERT_TRUE(shapes.ok()) << shapes.status();
    EXPECT_EQ(shapes->products, expected) << text;
    EXPECT_THAT(shapes->ignored_columns, ElementsAre());
  }
}

TEST(ShapesFile, NeedsOnlyExtentsAndTellsWhatItIgnores) {
  const Shapes shapes = ParseShapes("m,n,k,batch size\n8,16,32,4\n").value();
  EXPECT_THAT(shapes.products, ElementsAre(Product{"", "8x16x32", "skinny", 1,
                                                   8, 16, 32, false, true}));
  EXPECT_THAT(shapes.ignored_columns, ElementsAre("batch size"));
}

TEST(ShapesFile, NamesTheLineAtFault) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "no line is a header"},
      {"m,n\n1,2\n", "no line is a header"},
      {"m\0,\0n\0,\0k\0"s, "UTF-16"},
      {"title\nm,n,k\n", "line 2: no product"},
      {"m,n,k,M\n1,2,3,4\n", "line 1: two columns are called m"},
      {"m,n,k\r\n\r\n1,2,3\r\n1,two,3\r\n", "line 4: n: \"two\" is not"},
      {"name,m,n,k\n\"a\nb\",1,2,3\nc,1,2\n", "line 4: k: \"\" is not"},
      {"m,n,k\n0,2,3\n", "line 2: m: \"0\""},
      {"m,n,k\n1,2,1.5\n", "line 2: k: \"1.5\""},
      {"m;n;k\n4.000;2;3\n", "line 2: m: \"4.000\""},
      {"m,n,k\n\"4,096\",2,3\n", "without separators"},
      {"m,n,k\n4,096,2,3\n", "line 2: \"3\" is past"},
      {"m,n,k\n1,2,9223372036854775808\n", "line 2: k:"},
      {"m,n,k,trans_a\n1,2,3,2\n", "line 2: trans_a: \"2\" is neither"},
      {"m,n,k,name\n1,2,3,\"a\n4,5,6,b\n", "line 2: a quote is never closed"},
      {"m,n,k\n1,2,3\n\"", "line 3: a quote is never closed"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(ParseShapes(text).status().ToString(), HasSubstr(message));
  }
}

TEST(ShapesFile, NamesAFileThatItCannotRead) {
  EXPECT_EQ(ReadShapesFile("absent.csv").status().message(),
            "absent.csv: No such file or directory");
  EXPECT_EQ(ReadShapesFile(".").status().message(), ".: Is a directory");
  EXPECT_THAT(ReadShapesFile("/dev/zero").status().ToString(),
              HasSubstr("at most 4 MiB"));
}

TEST(Product, GivesTheShippedShapesTheirListedClasses) {
  const Shapes shapes = ReadShapesFile("bench/shapes.csv").value();
  ASSERT_GT(shapes.products.size(), 50);
  for (const Product& product : shapes.products) {
    Product unclassified = product;
    unclassified.shape_class.clear();
    EXPECT_EQ(Completed(unclassified), product) << Label(product);
  }
}

TEST(Product, ParsesFlags) {
  EXPECT_EQ(
      ParseProduct("3X4x5", "TN").value(),
      (Product{.m = 3, .n = 4, .k = 5, .trans_a = true, .trans_b = false}));
  for (const char* shape : {"3x4", "3x4x5x6", "3xx5", "3x-4x5"}) {
    EXPECT_FALSE(ParseProduct(shape, "nt").ok()) << shape;
  }
  EXPECT_FALSE(ParseProduct("3x4x5", "t").ok());
}

TEST(Variant, ComesFromCellsAndThenFromDefaults) {
  const std::vector<Product> products =
      ParseShapes(
          "m,n,k,DType,Activations,group,scaling,gate,pairs,precision\n"
          "1,2,3,,,,,,,\n"
          "1,2,3,INT4,f16,64.0,,none,,\n"
          "1,2,3,int8w,,all,,,interleaved,\n"
          "1,2,3,mxfp4,,,,geglu,,\n"
          "1,2,3,i8,,,block,,,\n"
          "1,2,3,f32,,,,none,,fast\n",
          {.dtype = "e5m2", .gate = "swiglu"})
          .value()
          .products;
  std::vector<std::string> names;
  for (const Product& product : products) {
    names.push_back(VariantName(product));
    Product again = product;
    EXPECT_TRUE(Apply(VariantOf(product), again).ok());
    EXPECT_EQ(again, product);
  }
  EXPECT_THAT(names, ElementsAre("e5m2 swiglu stacked", "int4 f16 64",
                                 "int8w bf16 all swiglu interleaved",
                                 "mxfp4 bf16 32 geglu stacked",
                                 "i8 block swiglu stacked", "f32 fast"));
}

TEST(Variant, NamesTheWordAtFault) {
  const std::pair<Variant, const char*> cases[] = {
      {{.dtype = "int8"}, "the type \"int8\" is none of bf16, f16"},
      {{.dtype = "int4", .activations = "f32"}, "\"f32\" is none of bf16, f16"},
      {{.dtype = "int4", .group = "16"}, "\"16\" is none of 128, 64, 32, all"},
      {{.dtype = "mxfp4", .group = "128"}, "groups of 32, not 128"},
      {{.group = "32"}, "and mxfp4, not bf16"},
      {{.dtype = "int4", .scaling = "row"}, "8-bit floats, not int4"},
      {{.pairs = "stacked"}, "goes with a gate"},
      {{.dtype = "i8", .gate = "swiglu"}, "i8 without scaling"},
      {{.precision = "fast"}, "with f32, not bf16"}};
  for (const auto& [variant, message] : cases) {
    const std::string status =
        ParseShapes("m,n,k\n1,2,3", variant).status().ToString();
    EXPECT_THAT(status, HasSubstr("line 2: "));
    EXPECT_THAT(status, HasSubstr(message));
  }
}

TEST(Product, CountsTheBytesThatMustMove) {
  const Product plain = {.batch = 2, .m = 3, .n = 128, .k = 256};
  const auto bytes = [&](const Variant& variant, const char* shape_class = "") {
    Product product = plain;
    product.shape_class = shape_class;
    EXPECT_TRUE(Apply(variant, product).ok());
    return OperandBytes(product) / 2;
  };
  constexpr int kLhs = 3 * 256, kRhs = 128 * 256, kOut = 3 * 128;
  EXPECT_EQ(bytes({.gate = "swiglu"}), 2 * (kLhs + kRhs) + kOut);
  EXPECT_EQ(bytes({}, "grouped"), 2 * (kLhs + kOut) + kRhs);
  EXPECT_EQ(bytes({.dtype = "int4", .group = "32"}),
            2 * (kLhs + kOut) + kRhs / 2 + kRhs / 8);
  EXPECT_EQ(bytes({.dtype = "mxfp4"}),
            2 * (kLhs + kOut) + kRhs / 2 + kRhs / 32);
  EXPECT_EQ(bytes({.dtype = "i8", .scaling = "block"}),
            kLhs + kRhs + 2 * kOut + 4 * (6 + 2));
}

TEST(Product, AllInferenceShapesCanRun) {
  const Shapes shapes = ReadShapesFile("bench/inference_shapes.csv").value();
  EXPECT_THAT(shapes.ignored_columns, ElementsAre());
  for (const Product& product : shapes.products) {
    EXPECT_TRUE(CheckExtents(product).ok()) << Label(product);
  }
}

TEST(Routing, IsUnevenAndLeavesExpertsIdle) {
  for (const int experts : {1, 2, 8, 128}) {
    for (const int mean : {1, 8, 1000}) {
      const std::vector<int32_t> offsets = Route(experts, mean);
      ASSERT_EQ(std::ssize(offsets), experts + 1);
      EXPECT_EQ(offsets.front(), 0);
      EXPECT_EQ(offsets.back(), experts * mean);
      std::vector<int32_t> rows(experts);
      for (int at = 0; at < experts; ++at) {
        rows[at] = offsets[at + 1] - offsets[at];
      }
      EXPECT_EQ(std::ranges::count(rows, 0), IdleExperts(experts));
      EXPECT_EQ(std::ranges::min(rows), experts == 1 ? mean : 0);
      if (experts == 128) {
        EXPECT_GE(std::ranges::max(rows), 2 * mean);
      }
    }
  }
}

TEST(Csv, KeepsTextAsText) {
  EXPECT_EQ(CsvLine({"1.5", "", "a,b", "say \"x\"", "two\nlines", "=1+1", "+a",
                     "-a", "@a", "\t=a", "a;=b"}),
            "1.5,,\"a,b\",\"say \"\"x\"\"\",\"two\nlines\",'=1+1,'+a,'-a,'@a,"
            "\"'\t=a\",\"a;=b\"\n");
}

}  // namespace
}  // namespace weft::bench
