;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel sdag
;> launch @k16
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   dynamic-stack 1504
;>   argument 0 = i32 0x7ffdfff1
;>   argument 1 = i8 1
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k16(i32 %a277, i1 %v232) {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  br i1 %v232, label %b233, label %b234

b233:                                             ; preds = %entry
  %v239 = alloca i32, i32 300, align 16, addrspace(5)
  store i32 %v1, ptr addrspace(5) %v239, align 4
  br label %b234

b234:                                             ; preds = %b233, %entry
  %v274 = alloca i8, i32 144, align 16, addrspace(5)
  %v278 = add i32 %a277, %v1
  %v279 = shl i32 %v278, 2
  %v280 = add i32 %v279, 524296
  %v281 = sext i32 %v280 to i64
  %v282 = getelementptr i8, ptr addrspace(5) %v274, i64 %v281
  %v283 = getelementptr i32, ptr addrspace(5) %v282, i32 13
  store i32 %v1, ptr addrspace(5) %v283, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
