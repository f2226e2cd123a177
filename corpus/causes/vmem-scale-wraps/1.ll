;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel sdag
;> launch @k22
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 1408 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i32 0xff000009
;>   argument 2 = i32 -2
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k22(ptr addrspace(1) %a0, i32 %v122, i32 %0) {
entry:
  %v58 = alloca [24480 x i16], align 128, addrspace(5)
  %v123 = getelementptr i16, ptr addrspace(5) %v58, i32 %v122
  %v125 = getelementptr i8, ptr addrspace(5) %v123, i32 33554430
  store i32 1516993565, ptr addrspace(5) %v125, align 8
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %1 = xor i32 %lane, %0
  %v208 = ashr i32 %1, 2
  %v209 = sub i32 -3, %v208
  %v210 = and i32 %v209, -1
  %v211 = getelementptr i64, ptr addrspace(5) %v58, i32 %v210
  %v212 = getelementptr <4 x i32>, ptr addrspace(5) %v211, i32 2
  %v215 = load double, ptr addrspace(5) %v212, align 8
  store double %v215, ptr addrspace(1) %a0, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
