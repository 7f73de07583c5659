# One block of out: loaders, pipelines, epilogue and writers; and the order of blocks.

load("//third_party:cc.bzl", "weft_library")

package(default_visibility = ["//visibility:public"])

weft_library(
    name = "work_split",
    hdrs = ["work_split.h"],
    deps = ["//matmul/stage:layout"],
)

weft_library(
    name = "blueprint",
    hdrs = ["blueprint.h"],
    deps = [
        ":work_split",
        "//matmul/stage:partition_plan",
        "//platform:architecture",
    ],
)

weft_library(
    name = "spec",
    hdrs = ["spec.h"],
    deps = [
        ":blueprint",
        "//matmul/tile:promoted_tile",
        "//matmul/tile:slab_reader",
        "//platform:global_range",
    ],
)

weft_library(
    name = "divisor",
    hdrs = ["divisor.h"],
    deps = ["//platform:language"],
)

weft_library(
    name = "block_order",
    hdrs = ["block_order.h"],
    deps = [":divisor"],
)

weft_library(
    name = "chiplet_order",
    hdrs = ["chiplet_order.h"],
    deps = ["//platform:language"],
)

weft_library(
    name = "view",
    hdrs = ["view.h"],
    deps = [
        ":divisor",
        ":pairing",
        "//matmul/tile:major",
        "//platform:numeric",
        "//platform:tensor_map",
    ],
)

weft_library(
    name = "activation",
    hdrs = ["activation.h"],
)

weft_library(
    name = "arguments",
    hdrs = ["arguments.h"],
    deps = [
        ":activation",
        ":block_order",
        ":packing",
        ":view",
    ],
)

weft_library(
    name = "window",
    hdrs = ["window.h"],
    deps = [
        ":view",
        "//matmul/stage:layout",
    ],
)

weft_library(
    name = "copies",
    hdrs = ["copies.h"],
    deps = [
        "//matmul/tile:major",
        "//platform:shared_memory",
    ],
)

weft_library(
    name = "job",
    hdrs = ["job.h"],
    deps = ["//platform:shared_memory"],
)

weft_library(
    name = "split_job",
    hdrs = ["split_job.h"],
    deps = [
        ":copies",
        ":job",
        ":work_split",
        "//matmul/stage:cursor",
    ],
)

weft_library(
    name = "range_window",
    hdrs = ["range_window.h"],
    deps = [
        ":window",
        "//platform:global_range",
    ],
)

weft_library(
    name = "lane_order_job",
    hdrs = ["lane_order_job.h"],
    deps = [
        ":copies",
        ":job",
        ":work_split",
    ],
)

weft_library(
    name = "transposing_job",
    hdrs = ["transposing_job.h"],
    deps = [
        ":job",
        ":work_split",
        "//matmul/stage:cursor",
    ],
)

weft_library(
    name = "box_job",
    hdrs = ["box_job.h"],
    deps = [
        ":job",
        ":window",
    ],
)

weft_library(
    name = "ring",
    hdrs = ["ring.h"],
    deps = [
        ":shared_plan",
        "//matmul/stage:partition",
    ],
)

weft_library(
    name = "loader",
    hdrs = ["loader.h"],
    deps = [
        ":job",
        ":ring",
    ],
)

weft_library(
    name = "interleaver",
    hdrs = ["interleaver.h"],
    deps = [
        ":ring",
        "//matmul/stage:events",
        "//platform:capabilities",
    ],
)

weft_library(
    name = "handoff",
    hdrs = ["handoff.h"],
    deps = [":spec"],
)

weft_library(
    name = "lockstep_ring",
    hdrs = ["lockstep_ring.h"],
    deps = [
        ":handoff",
        ":ring",
        "//platform:capabilities",
    ],
)

weft_library(
    name = "lockstep_pipelines",
    hdrs = ["lockstep_pipelines.h"],
    deps = [":interleaver"],
)

weft_library(
    name = "ping_pong_pipeline",
    hdrs = ["ping_pong_pipeline.h"],
    deps = ["//matmul/stage:partition"],
)

weft_library(
    name = "specialized_pipeline",
    hdrs = ["specialized_pipeline.h"],
    deps = [
        ":handoff",
        ":ring",
        ":turns",
    ],
)

weft_library(
    name = "typed_access",
    hdrs = ["typed_access.h"],
    deps = [":view"],
)

weft_library(
    name = "epilogue",
    hdrs = ["epilogue.h"],
    deps = [
        ":activate",
        ":arguments",
        ":scalars",
        ":typed_access",
    ],
)

weft_library(
    name = "strips",
    hdrs = ["strips.h"],
    deps = ["//matmul/stage:cursor"],
)

weft_library(
    name = "element_writer",
    hdrs = ["element_writer.h"],
    deps = [":strips"],
)

weft_library(
    name = "packed_writer",
    hdrs = ["packed_writer.h"],
    deps = [
        ":activate",
        ":affine_values",
        ":strips",
        "//platform:capabilities",
    ],
)

weft_library(
    name = "drains",
    hdrs = ["drains.h"],
    deps = [
        ":block_order",
        ":shift",
        ":view",
        "//matmul/stage:cursor",
    ],
)

weft_library(
    name = "rules",
    hdrs = ["rules.h"],
)

weft_library(
    name = "validate",
    hdrs = ["validate.h"],
    deps = [
        ":register_plan",
        ":rules",
        ":shared_plan",
        ":spec",
    ],
)

weft_library(
    name = "name",
    hdrs = ["name.h"],
    deps = [
        ":spec",
        "//platform:kernel",
    ],
)

weft_library(
    name = "engine",
    hdrs = ["engine.h"],
    deps = [
        ":box_job",
        ":lane_order_job",
        ":loader",
        ":lockstep_pipelines",
        ":lockstep_ring",
        ":loop_job",
        ":ping_pong_pipeline",
        ":range_window",
        ":shifted_copy",
        ":slab_jobs",
        ":specialized_pipeline",
        ":split_job",
        ":tile_of",
        ":transposing_job",
    ],
)

weft_library(
    name = "block_io",
    hdrs = ["block_io.h"],
    deps = [
        ":block_schedule",
        ":cluster_sum",
        ":depth_sum",
        ":drains",
        ":element_writer",
        ":engine",
        ":epilogue",
        ":packed_writer",
        ":reordered_window",
    ],
)

weft_library(
    name = "kernel",
    hdrs = ["kernel.h"],
    deps = [
        ":block_io",
        ":block_schedule",
        ":name",
        ":register_plan",
        ":warp_as_block",
    ],
)

weft_library(
    name = "turns",
    hdrs = ["turns.h"],
    deps = ["//platform:shared_memory"],
)

weft_library(
    name = "warp_as_block",
    hdrs = ["warp_as_block.h"],
    deps = [
        "//platform:capabilities",
        "//platform:shared_memory",
    ],
)

weft_library(
    name = "cluster_sum",
    hdrs = ["cluster_sum.h"],
    deps = [
        ":shared_plan",
        "//platform:numeric",
        "//platform:shared_memory",
    ],
)

weft_library(
    name = "depth_sum",
    hdrs = ["depth_sum.h"],
    deps = [
        "//platform:numeric",
        "//platform:shared_memory",
    ],
)

weft_library(
    name = "shifted_copy",
    hdrs = ["shifted_copy.h"],
    deps = [
        ":copies",
        ":shift",
    ],
)

weft_library(
    name = "pass_arguments",
    hdrs = ["pass_arguments.h"],
    deps = [":arguments"],
)

weft_library(
    name = "shift",
    hdrs = ["shift.h"],
    deps = ["//platform:language"],
)

weft_library(
    name = "shared_plan",
    hdrs = ["shared_plan.h"],
    deps = [":spec"],
)

weft_library(
    name = "register_plan",
    hdrs = ["register_plan.h"],
    deps = [":spec"],
)

weft_library(
    name = "packing",
    hdrs = ["packing.h"],
    deps = ["//matmul/tile:slab_layout"],
)

weft_library(
    name = "loop_job",
    hdrs = ["loop_job.h"],
    deps = [
        ":blueprint",
        ":job",
        "//matmul/stage:cursor",
    ],
)

weft_library(
    name = "reordered_window",
    hdrs = ["reordered_window.h"],
    deps = [
        ":arguments",
        ":window",
    ],
)

weft_library(
    name = "slab_jobs",
    hdrs = ["slab_jobs.h"],
    deps = [
        ":job",
        ":packing",
        ":shift",
        ":window",
    ],
)

weft_library(
    name = "step_scales",
    hdrs = ["step_scales.h"],
    deps = [":arguments"],
)

weft_library(
    name = "group_walk",
    hdrs = ["group_walk.h"],
    deps = [":arguments"],
)

weft_library(
    name = "block_schedule",
    hdrs = ["block_schedule.h"],
    deps = [
        ":blueprint",
        ":chiplet_order",
        ":group_walk",
        ":scalars",
        ":window",
    ],
)

weft_library(
    name = "activate",
    hdrs = ["activate.h"],
    deps = [
        ":activation",
        "//platform:language",
    ],
)

weft_library(
    name = "tile_of",
    hdrs = ["tile_of.h"],
    deps = [
        ":spec",
        ":step_scales",
        "//matmul/tile:decoding_tiles",
        "//matmul/tile:fma_tile",
        "//matmul/tile:promoted_tile",
        "//matmul/tile:warp_matrix_tile",
        "//matmul/tile:warpgroup_tile",
    ],
)

weft_library(
    name = "pass_items",
    hdrs = ["pass_items.h"],
    deps = [":pass_arguments"],
)

weft_library(
    name = "reduce_pass",
    hdrs = ["reduce_pass.h"],
    deps = [
        ":epilogue",
        ":pass_items",
        ":scalars",
        "//platform:capabilities",
        "//platform:kernel",
    ],
)

weft_library(
    name = "repack_passes",
    hdrs = ["repack_passes.h"],
    deps = [
        ":pass_items",
        ":scalars",
        ":typed_access",
        "//matmul/tile:promoted_tile",
        "//platform:capabilities",
        "//platform:kernel",
    ],
)

weft_library(
    name = "scalars",
    hdrs = ["scalars.h"],
    deps = [":arguments"],
)

weft_library(
    name = "pairing",
    hdrs = ["pairing.h"],
    deps = ["//platform:language"],
)

weft_library(
    name = "affine_values",
    hdrs = ["affine_values.h"],
    deps = [
        "//matmul/stage:layout",
        "//platform:numeric",
        "//platform:shared_memory",
    ],
)
