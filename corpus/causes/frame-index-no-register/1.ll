;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx942
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k28(ptr addrspace(1) %a0, ptr addrspace(4) %a4, i1 %v98) #0 {
entry:
  %v25 = alloca [2096 x i8], align 16, addrspace(5)
  %v96 = alloca [2032 x i8], align 16, addrspace(5)
  %v262 = alloca [4640 x i16], align 16, addrspace(5)
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v99 = select i1 %v98, ptr addrspace(5) %v96, ptr addrspace(5) %v25
  %v1663 = load volatile i32, ptr addrspace(5) %v99, align 8
  %v219 = load i32, ptr addrspace(4) %a4, align 8
  %v220 = icmp eq i32 %v219, 0
  br i1 %v220, label %b221, label %b222

b221:                                             ; preds = %entry
  %v345 = getelementptr <4 x i32>, ptr addrspace(5) %v262, i32 %v1
  %v346 = call <8 x i32> asm sideeffect "", "=s"()
  %v351 = call <2 x i32> asm sideeffect "", "=s"()
  %v352 = call <2 x i32> asm sideeffect "", "=s"()
  %v353 = call <2 x i32> asm sideeffect "", "=s"()
  %v354 = call <2 x i32> asm sideeffect "", "=s"()
  %v355 = call i32 asm sideeffect "", "=s"()
  %v356 = call i32 asm sideeffect "", "=s"()
  %v357 = call i32 asm sideeffect "", "=s"()
  %v358 = call i32 asm sideeffect "", "=s"()
  %v359 = call i32 asm sideeffect "", "=s"()
  %v363 = call i64 asm sideeffect "", "={vcc}"()
  %v3645 = load i32, ptr addrspace(5) %v345, align 16
  call void asm sideeffect "", "s"(<8 x i32> %v346)
  call void asm sideeffect "", "s"(<2 x i32> %v351)
  call void asm sideeffect "", "s"(<2 x i32> %v352)
  call void asm sideeffect "", "s"(<2 x i32> %v353)
  call void asm sideeffect "", "s"(<2 x i32> %v354)
  call void asm sideeffect "", "s"(i32 %v355)
  call void asm sideeffect "", "s"(i32 %v356)
  call void asm sideeffect "", "s"(i32 %v357)
  call void asm sideeffect "", "s"(i32 %v358)
  call void asm sideeffect "", "s"(i32 %v359)
  call void asm sideeffect "", "{vcc}"(i64 %v363)
  store i32 %v3645, ptr addrspace(1) %a0, align 4
  %v367 = load i32, ptr addrspace(4) %a4, align 8
  %v382 = getelementptr <4 x i32>, ptr addrspace(5) %v262, i32 %v367
  %v3834 = load volatile i32, ptr addrspace(5) %v382, align 4
  br label %b222

b222:                                             ; preds = %b221, %entry
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

attributes #0 = { "amdgpu-num-sgpr"="32" }

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
