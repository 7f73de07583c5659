// Shapes files as people and spreadsheets save them, and CSV as it is written.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "weft/bench/input/csv.h"
#include "weft/bench/input/product.h"
#include "weft/bench/input/shapes_file.h"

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
  EXPECT_EQ(ParseDType("E4M3").value(), DType::kE4m3);
  EXPECT_THAT(ParseDType("int4").status().ToString(), HasSubstr("bf16, f16"));
}

TEST(Csv, KeepsTextAsText) {
  EXPECT_EQ(CsvLine({"1.5", "", "a,b", "say \"x\"", "two\nlines", "=1+1", "+a",
                     "-a", "@a", "\t=a", "a;=b"}),
            "1.5,,\"a,b\",\"say \"\"x\"\"\",\"two\nlines\",'=1+1,'+a,'-a,'@a,"
            "\"'\t=a\",\"a;=b\"\n");
}

}  // namespace
}  // namespace weft::bench
