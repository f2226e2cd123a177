;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx942
;> isel gisel
;> launch @k03
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   argument 0 = i64 0xa9fdb610ffffffff
target triple = "amdgcn-amd-amdhsa"

@k03.lds280 = internal addrspace(3) global [16 x i32] undef, align 8

define internal void @k03.f279(ptr addrspace(3) %l280, i64 %a296) {
entry:
  %v301 = alloca ptr, align 8, addrspace(5)
  %v281 = addrspacecast ptr addrspace(3) %l280 to ptr
  %v289 = getelementptr i8, ptr %v281, i64 -508037
  %v295 = getelementptr i8, ptr %v289, i32 585
  %v297 = add nuw nsw i64 %a296, 14
  %v298 = trunc i64 %v297 to i32
  %v299 = zext i32 %v298 to i64
  %v300 = getelementptr i16, ptr %v295, i64 %v299
  store ptr %v300, ptr addrspace(5) %v301, align 8
  %v302 = load ptr, ptr addrspace(5) %v301, align 8
  %v303 = getelementptr i8, ptr %v302, i64 507435
  store i32 1516993565, ptr %v303, align 1
  ret void
}

define amdgpu_kernel void @k03(i64 %a296) {
entry:
  call void @k03.f279(ptr addrspace(3) @k03.lds280, i64 %a296)
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
