;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx950
;> isel gisel
;> flag -O0
;> launch @k12
;>   group-size 64 1 1
;>   group-count 1 1 1
;>   argument 0 = i8 1
;>   argument 1 = i32 0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k12(i1 %v3, i32 %v1) #0 {
entry:
  %v50 = alloca [24 x i64], align 64, addrspace(5)
  %v100 = alloca [8192 x i64], align 4, addrspace(5)
  br i1 %v3, label %b4, label %b5

b4:                                               ; preds = %entry
  %v51 = call <8 x i32> asm sideeffect "", "=s"()
  %v53 = call <2 x i32> asm sideeffect "", "=s"()
  %v54 = call <2 x i32> asm sideeffect "", "=s"()
  %v55 = call <2 x i32> asm sideeffect "", "=s"()
  %v56 = call <2 x i32> asm sideeffect "", "=s"()
  %v57 = call <2 x i32> asm sideeffect "", "=s"()
  %v59 = call i32 asm sideeffect "", "=s"()
  store i32 %v1, ptr addrspace(5) %v50, align 4
  call void asm sideeffect "", "s"(<8 x i32> %v51)
  call void asm sideeffect "", "s"(<8 x i32> zeroinitializer)
  call void asm sideeffect "", "s"(<2 x i32> %v53)
  call void asm sideeffect "", "s"(<2 x i32> %v54)
  call void asm sideeffect "", "s"(<2 x i32> %v55)
  call void asm sideeffect "", "s"(<2 x i32> %v56)
  call void asm sideeffect "", "s"(<2 x i32> %v57)
  call void asm sideeffect "", "s"(<2 x i32> zeroinitializer)
  call void asm sideeffect "", "s"(i32 %v59)
  br label %b5

b5:                                               ; preds = %b4, %entry
  %v156 = call ptr addrspace(5) asm "", "=v,0"(ptr addrspace(5) %v100)
  ret void
}

attributes #0 = { "amdgpu-num-sgpr"="40" "frame-pointer"="all" }

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
