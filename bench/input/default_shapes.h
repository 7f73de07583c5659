// The products that run when the user names none. Those for inference are left
// out if a flag chooses the variant.

#ifndef WEFT_BENCH_INPUT_DEFAULT_SHAPES_H_
#define WEFT_BENCH_INPUT_DEFAULT_SHAPES_H_

namespace weft::bench {

inline constexpr char kGpuShapes[] = R"(source,name,batch,m,n,k,trans_a,trans_b
llama3-8b,qkv_t4096,1,4096,6144,4096,0,1
llama3-8b,down_wgrad_t8192,1,4096,14336,8192,1,0
llama3-70b,o_t2048,1,2048,8192,8192,0,1
llama3-8b,down_t512,1,512,4096,14336,0,1
bert-base,qkv_t384,1,384,2304,768,0,1
llama3-8b,gate_up_t64,1,64,28672,4096,0,1
gpt2,attn_qk_q1024_kv1024,96,1024,1024,64,0,1
gpt2,lm_head_t1024,1,1024,50257,768,0,1
)";

inline constexpr char kGpuInferenceShapes[] =
    R"(source,name,class,batch,m,n,k,dtype,scaling,gate,precision
llama3-70b,o_t16,skinny,1,16,8192,8192,int4,,,
deepseek-v3,shared_gate_up_t4096,large,1,4096,4096,7168,e4m3,block,,
llama3-8b,gate_up_t1024,large,1,1024,28672,4096,bf16,,swiglu,
qwen3-30b-a3b,experts_down_r8,grouped,128,8,2048,768,bf16,,,
square,cube_4096,large,1,4096,4096,4096,f32,,,fast
)";

// Each simulates in about a second at most.
inline constexpr char kSimulatorShapes[] =
    R"(source,name,batch,m,n,k,trans_a,trans_b
bert-base,qkv_t384,1,384,2304,768,0,1
vit-b16,o_t197,1,197,768,768,0,1
gpt2,o_t1,1,1,768,768,0,1
swin-t,attn_pv_q49_kv49,24,49,32,49,0,0
)";

inline constexpr char kSimulatorInferenceShapes[] =
    R"(name,class,batch,m,n,k,dtype,scaling,gate,precision
weight_only,skinny,1,8,256,512,int4,,,
block_scaled,mid,1,136,256,384,e4m3,block,,
gated,mid,1,136,256,128,bf16,,swiglu,
experts,grouped,4,24,128,128,bf16,,,
fast_f32,mid,1,1152,1152,128,f32,,,fast
)";

}  // namespace weft::bench

#endif  // WEFT_BENCH_INPUT_DEFAULT_SHAPES_H_
