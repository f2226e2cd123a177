;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx900
;> isel gisel
;> launch @k01
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   argument 0 = i64 0xfffffffffffc01e7
;>   argument 1 = i64 167
;>   argument 2 = i32 0
;>   argument 3 = i32 254
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k01(i64 %a80, i64 %a82, i32 %v1, i32 %v76) {
entry:
  %v71 = alloca [11056 x i8], align 4, addrspace(5)
  %v77 = add nuw nsw i32 114, %v76
  %v78 = trunc i32 %v77 to i8
  %v79 = zext i8 %v78 to i64
  %v81 = add i64 %a80, %v79
  %v83 = sub i64 %v81, %a82
  %v84 = getelementptr <4 x i32>, ptr addrspace(5) %v71, i64 %v83
  %v85 = getelementptr i8, ptr addrspace(5) %v84, i32 2056
  %v86 = ptrtoint ptr addrspace(5) %v85 to i32
  %v87 = add i32 %v86, 4194312
  %v88 = inttoptr i32 %v87 to ptr addrspace(5)
  store i32 %v1, ptr addrspace(5) %v88, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
