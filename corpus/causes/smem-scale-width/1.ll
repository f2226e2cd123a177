;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel sdag
;> launch @k16
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 4864 fill random
;>   object o1 at 0x20000000000 size 0xc4330758 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o1+0xfffffffc494c7cd8
;>   argument 2 = i32 0xfeffefca
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k16(ptr addrspace(1) %a0, ptr addrspace(4) %a2, i32 %a15) {
entry:
  %v18 = zext i32 %a15 to i64
  %v19 = getelementptr i32, ptr addrspace(4) %a2, i64 %v18
  %v201 = load i32, ptr addrspace(4) %v19, align 4
  store i32 %v201, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
