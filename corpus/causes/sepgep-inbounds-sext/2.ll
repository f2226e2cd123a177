;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1010
;> isel sdag
;> launch @k06
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object a355 at 0x3fffffefe4 size 8192 fill random
;>   argument 0 = i64 &a355+4096
;>   argument 1 = i8 125
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k06(ptr addrspace(1) %a355, i8 %v358) {
entry:
  %v359 = add i8 %v358, 15
  %v360 = sext i8 %v359 to i64
  %v361 = getelementptr inbounds i8, ptr addrspace(1) %a355, i64 %v360
  store i32 1516993565, ptr addrspace(1) %v361, align 16
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
