#include "weft/bench/flags.h"

#include <system_error>
#include <utility>

#include "absl/flags/flag.h"
#include "absl/strings/str_join.h"
#include "weft/bench/ceilings_text.h"
#include "weft/bench/input/parse.h"
#include "weft/bench/input/shapes_file.h"
#include "weft/runtime/status.h"

ABSL_FLAG(std::string, device, "",
          "gpu:0, sim:sm90, sim:gfx942 and so on; gpu:0/sm80 runs an older "
          "architecture's kernels. By default the GPU, or else sim:sm90");
ABSL_FLAG(std::string, shape, "", "One product, as MxNxK");
ABSL_FLAG(std::string, layout, "",
          "For --shape: whether lhs and rhs are transposed; nt by default, "
          "which is a linear layer's");
ABSL_FLAG(std::string, batch, "", "For --shape: how many such products");
ABSL_FLAG(std::string, experts, "",
          "For --shape: a grouped product of so many experts, with M rows on "
          "average");
ABSL_FLAG(std::string, shapes, "", "A CSV file of products");
ABSL_FLAG(std::string, dtype, "",
          "The type of the inputs, by default bf16; or the format of the "
          "weights: int4, int8w or mxfp4");
ABSL_FLAG(
    std::string, activations, "",
    "For a weight format: the type of lhs and out, bf16 (the default) or f16");
ABSL_FLAG(std::string, group, "",
          "For int4 and int8w: the k that share a scale, 128 (the default), "
          "64, 32 or all");
ABSL_FLAG(std::string, scaling, "",
          "For 8-bit inputs: a scale for each tensor, row (and column of rhs) "
          "or block");
ABSL_FLAG(std::string, gate, "",
          "swiglu, geglu or geglu_tanh, which makes N columns into N / 2");
ABSL_FLAG(std::string, pairs, "",
          "For --gate: stacked (the default) or interleaved");
ABSL_FLAG(
    std::string, precision, "",
    "For f32: full (the default), or fast, which splits it into bf16 terms");
ABSL_FLAG(std::string, kernel, "", "Force this kernel");
ABSL_FLAG(bool, list_kernels, false, "Print the device's kernels, one a line");
ABSL_FLAG(bool, race, false, "Run every kernel that accepts each product");
ABSL_FLAG(std::vector<std::string>, skip_kernels, {},
          "For --race: kernels to leave out, between commas");
ABSL_FLAG(bool, explain, false,
          "Only plan, and print the choice with its reasons");
ABSL_FLAG(
    bool, once, false,
    "Launch once and check, without timing: for profilers and sanitizers");
ABSL_FLAG(bool, dependent_launch, false,
          "Let each of Weft's launches start while the last one ends");
ABSL_FLAG(bool, sustained, false,
          "On a GPU, also time each product after three seconds of load");
ABSL_FLAG(std::vector<std::string>, ceilings, {},
          "The roofline as TFLOP/s,TB/s, instead of measuring it. Each of "
          "several rates follows its type: bf16=798,e4m3=1400,3.0");
ABSL_FLAG(std::string, report, "", "Write a CSV row for each result here");
ABSL_FLAG(std::string, tuning, "", "Plan with the winners in this file");
ABSL_FLAG(bool, tune, false,
          "First time each product's likeliest ways, and save the winners to "
          "--tuning");
ABSL_FLAG(std::string, sweep, "",
          "Only time every way to run each product, and write a CSV row for "
          "each here");

namespace weft::bench {
namespace {

absl::StatusOr<std::vector<Product>> ProductsFromFlags(const Variant& variant,
                                                       std::ostream& notices) {
  const std::string shape = absl::GetFlag(FLAGS_shape);
  const std::string layout = absl::GetFlag(FLAGS_layout);
  const std::string batch = absl::GetFlag(FLAGS_batch);
  const std::string experts = absl::GetFlag(FLAGS_experts);
  const std::string file = absl::GetFlag(FLAGS_shapes);
  if (!shape.empty()) {
    if (!file.empty()) return Invalid("give --shape or --shapes, not both");
    WEFT_ASSIGN_OR_RETURN(Product product,
                          ParseProduct(shape, layout.empty() ? "nt" : layout));
    if (!batch.empty() && !experts.empty()) {
      return Invalid("give --batch or --experts, not both");
    }
    if (const std::string count = batch + experts; !count.empty()) {
      WEFT_ASSIGN_OR_RETURN(product.batch, ParseExtent(count));
    }
    if (!experts.empty()) product.shape_class = "grouped";
    WEFT_RETURN_IF_ERROR(Apply(variant, product));
    return std::vector{Completed(product)};
  }
  if (!(layout + batch + experts).empty()) {
    return Invalid("--layout, --batch and --experts go with --shape");
  }
  if (file.empty()) return std::vector<Product>();
  WEFT_ASSIGN_OR_RETURN(Shapes shapes, ReadShapesFile(file, variant));
  if (!shapes.ignored_columns.empty()) {
    notices << file << ": ignoring the columns "
            << absl::StrJoin(shapes.ignored_columns, ", ") << ".\n";
  }
  return std::move(shapes.products);
}

absl::StatusOr<Settings> SettingsFromFlags(DType rate_type) {
  Settings settings = {
      .selection = {.kernel = absl::GetFlag(FLAGS_kernel),
                    .race = absl::GetFlag(FLAGS_race),
                    .skipped = absl::GetFlag(FLAGS_skip_kernels),
                    .dependent_launch = absl::GetFlag(FLAGS_dependent_launch)},
      .plan_only = absl::GetFlag(FLAGS_explain),
      .once = absl::GetFlag(FLAGS_once),
      .sustained = absl::GetFlag(FLAGS_sustained)};
  Selection& selection = settings.selection;
  if (!selection.kernel.empty()) selection.race = false;
  if (!selection.race && !selection.skipped.empty()) {
    return Invalid("--skip_kernels goes with --race");
  }
  const std::vector<std::string> rates = absl::GetFlag(FLAGS_ceilings);
  if (rates.empty()) return settings;
  WEFT_ASSIGN_OR_RETURN(settings.ceilings, ParseCeilings(rates, rate_type));
  return settings;
}

absl::Status CheckSpares(const char* flag, const std::filesystem::path& written,
                         const Request& request) {
  if (written.empty()) return absl::OkStatus();
  std::error_code either_is_absent;
  if (equivalent(written, absl::GetFlag(FLAGS_shapes), either_is_absent)) {
    return Invalid("%s would overwrite the shapes file", flag);
  }
  if (written == request.tuning ||
      equivalent(written, request.tuning, either_is_absent)) {
    return Invalid("%s would overwrite the tuning file", flag);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Request> RequestFromFlags(std::ostream& notices) {
  Request request = {
      .device = absl::GetFlag(FLAGS_device),
      .variant = {.dtype = absl::GetFlag(FLAGS_dtype),
                  .activations = absl::GetFlag(FLAGS_activations),
                  .group = absl::GetFlag(FLAGS_group),
                  .scaling = absl::GetFlag(FLAGS_scaling),
                  .gate = absl::GetFlag(FLAGS_gate),
                  .pairs = absl::GetFlag(FLAGS_pairs),
                  .precision = absl::GetFlag(FLAGS_precision)},
      .list_kernels = absl::GetFlag(FLAGS_list_kernels),
      .report = absl::GetFlag(FLAGS_report),
      .tuning = absl::GetFlag(FLAGS_tuning),
      .tune = absl::GetFlag(FLAGS_tune),
      .sweep = absl::GetFlag(FLAGS_sweep)};
  Product typed;
  WEFT_RETURN_IF_ERROR(ReadVariant(request.variant, typed));
  WEFT_ASSIGN_OR_RETURN(request.products,
                        ProductsFromFlags(request.variant, notices));
  WEFT_ASSIGN_OR_RETURN(request.settings, SettingsFromFlags(RateType(typed)));
  if (request.tune && request.tuning.empty()) {
    return Invalid("--tune needs --tuning=FILE to save to");
  }
  if (request.tune && !request.settings.selection.kernel.empty()) {
    return Invalid(
        "--tune with --kernel would save that kernel over faster ones; use "
        "--sweep to time it");
  }
  if (request.settings.plan_only && (request.tune || !request.sweep.empty())) {
    return Invalid("--explain runs nothing, so it cannot tune or sweep");
  }
  const Settings& settings = request.settings;
  if (!request.sweep.empty() &&
      (!request.report.empty() || settings.once || settings.sustained ||
       !settings.ceilings.teraflops.empty())) {
    return Invalid(
        "--sweep only times and writes its own file, so it takes none of "
        "--report, --once, --sustained and --ceilings");
  }
  WEFT_RETURN_IF_ERROR(CheckSpares("--report", request.report, request));
  WEFT_RETURN_IF_ERROR(CheckSpares("--sweep", request.sweep, request));
  return request;
}

}  // namespace weft::bench
