;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel sdag
;> launch @k26
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 2560 fill random
;>   object o1 at 0x20000000000 size 72 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i32 -3
;>   argument 2 = i64 &o1+0xfffffff000000038
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k26(ptr addrspace(1) %a0, i32 %a11, ptr %v8) {
entry:
  %v13 = zext i32 %a11 to i64
  %v14 = getelementptr <4 x i32>, ptr %v8, i64 %v13
  %v15 = load <16 x i32>, ptr %v14, align 4
  store <16 x i32> %v15, ptr addrspace(1) %a0, align 64
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
