;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel sdag
;> launch @k07
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 2944 fill random
;>   object o2 at 0x19ddfb2a360 size 0x2204d5724 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o2+30496
;>   argument 2 = i32 9
;>   argument 3 = i64 252
;>   argument 4 = i16 31704
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k07(ptr addrspace(1) %a0, ptr addrspace(4) %a114, i32 %a125, i64 %v123, i16 %v117) {
entry:
  %v118 = add i16 %v117, 3336
  %v119 = getelementptr inbounds i8, ptr addrspace(4) %a114, i16 %v118
  %v124 = getelementptr i8, ptr addrspace(4) %v119, i64 %v123
  %v126 = zext i32 %a125 to i64
  %v127 = getelementptr i32, ptr addrspace(4) %v124, i64 %v126
  %v128 = load i32, ptr addrspace(4) %v127, align 64
  store i32 %v128, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
