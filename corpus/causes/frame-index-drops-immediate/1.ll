;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1100
;> isel gisel
;> launch @k14
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 768 fill random
;>   object o3 at 0x40000000000 size 3104 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i32 -34797
;>   argument 2 = i32 32737
;>   argument 3 = i64 &o3, i32 0, i32 0x30027000
;>   argument 4 = i32 0
;>   argument 5 = i32 56
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k14(ptr addrspace(1) %a0, i32 %a86, i32 %a89, ptr addrspace(8) %a109, i32 %v1, i32 %at) #0 {
entry:
  %v69 = alloca [6290 x i64], align 4096, addrspace(5)
  %v87 = add i32 %a86, 4095
  %v88 = getelementptr i32, ptr addrspace(5) %v69, i32 %v87
  %v90 = trunc i32 %a89 to i16
  %v91 = sext i16 %v90 to i32
  %v92 = getelementptr i32, ptr addrspace(5) %v88, i32 %v91
  store i32 %v1, ptr addrspace(5) %v92, align 4
  %v110 = addrspacecast ptr addrspace(8) %a109 to ptr addrspace(7)
  %v112 = load volatile i32, ptr addrspace(7) %v110, align 64
  %v138 = call <8 x i32> asm sideeffect "", "=s"()
  %v139 = call <2 x i32> asm sideeffect "", "=s"()
  %v140 = call <2 x i32> asm sideeffect "", "=s"()
  %v142 = call i32 asm sideeffect "", "=s"()
  %v143 = call i32 asm sideeffect "", "=s"()
  %v146 = call i32 asm sideeffect "", "=s"()
  %v147 = call i32 asm sideeffect "", "=s"()
  %v148 = call i32 asm sideeffect "", "=s"()
  %v151 = call i32 asm sideeffect "", "=s"()
  %v152 = call i32 asm sideeffect "", "={vcc_lo}"()
  %v153 = getelementptr <4 x i32>, ptr addrspace(5) %v69, i32 3
  store <7 x i32> zeroinitializer, ptr addrspace(5) %v153, align 16
  call void asm sideeffect "", "s"(<8 x i32> zeroinitializer)
  call void asm sideeffect "", "s"(<8 x i32> %v138)
  call void asm sideeffect "", "s"(<2 x i32> %v139)
  call void asm sideeffect "", "s"(<2 x i32> %v140)
  call void asm sideeffect "", "s"(<2 x i32> zeroinitializer)
  call void asm sideeffect "", "s"(i32 %v142)
  call void asm sideeffect "", "s"(i32 %v143)
  call void asm sideeffect "", "s"(i32 %v146)
  call void asm sideeffect "", "s"(i32 %v147)
  call void asm sideeffect "", "s"(i32 %v148)
  call void asm sideeffect "", "s"(i32 %v151)
  call void asm sideeffect "", "{vcc_lo}"(i32 %v152)
  %at1 = getelementptr i8, ptr addrspace(5) %v69, i32 %at
  %v217 = load i32, ptr addrspace(5) %at1, align 4
  store i32 %v217, ptr addrspace(1) %a0, align 4
  ret void
}

attributes #0 = { "amdgpu-num-sgpr"="32" }

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
