;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1200
;> isel sdag
;> launch @k22
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object o8 at 0x90000000000 size 0x20000efd4 fill random
;>   argument 0 = i32 0x7fffe204
;>   argument 1 = i64 &o8+0x20000efd4
;>   argument 2 = i32 0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k22(i32 %a319, ptr %v315, i32 %v1) {
entry:
  %v324 = add i32 %a319, 8192
  %v325 = sext i32 %v324 to i64
  %v326 = getelementptr inbounds i32, ptr %v315, i64 %v325
  store i32 %v1, ptr %v326, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
