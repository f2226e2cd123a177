;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1200
;> isel sdag
;> launch @k11
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 1920 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i32 0
target triple = "amdgcn-amd-amdhsa"

@k11.lds9 = internal addrspace(3) global [228 x i32] undef, align 4
@k11.lds77 = internal addrspace(3) global [140 x i32] undef, align 16

define amdgpu_kernel void @k11(ptr addrspace(1) %a0, i32 %v1) {
entry:
  store i32 %v1, ptr addrspace(3) @k11.lds9, align 4
  store i32 -473247229, ptr addrspace(3) @k11.lds77, align 4
  %v107 = call i32 @llvm.amdgcn.ds.consume.p3(ptr addrspace(3) @k11.lds77, i1 false)
  store i32 %v107, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.ds.consume.p3(ptr addrspace(3), i1)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
