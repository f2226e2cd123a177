;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx942
;> isel sdag
;> launch @k15
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   dynamic-stack 272
;>   argument 0 = i16 232
;>   argument 1 = i32 336
;>   argument 2 = i32 114
;>   argument 3 = i32 -21
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k15(i16 %v71, i32 %v68, i32 %v64, i32 %v81) {
entry:
  %v65 = alloca i8, i32 %v64, align 16, addrspace(5)
  %v69 = getelementptr i8, ptr addrspace(5) %v65, i32 %v68
  %v72 = add nuw i16 %v71, 30
  %v73 = trunc i16 %v72 to i8
  %v74 = zext i8 %v73 to i32
  %v75 = getelementptr i64, ptr addrspace(5) %v69, i32 %v74
  %v82 = getelementptr <4 x i32>, ptr addrspace(5) %v75, i32 %v81
  store i32 1516993565, ptr addrspace(5) %v82, align 8
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
