;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx942
;> isel sdag
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k04(ptr addrspace(1) %a0, i8 %a92, ptr addrspace(5) %v185, <2 x i32> %v81, <2 x i32> %v80, <2 x i32> %v79, <8 x i32> %v74, ptr addrspace(5) %v103) #0 {
entry:
  %v24 = alloca [20 x i32], align 16, addrspace(5)
  %v2 = call <8 x i32> asm sideeffect "", "=s"()
  %v3 = call <2 x i32> asm sideeffect "", "=s"()
  %v4 = call <2 x i32> asm sideeffect "", "=s"()
  %v5 = call <2 x i32> asm sideeffect "", "=s"()
  %v6 = call <2 x i32> asm sideeffect "", "=s"()
  %v7 = call <2 x i32> asm sideeffect "", "=s"()
  %v8 = call <2 x i32> asm sideeffect "", "=s"()
  %v9 = call <2 x i32> asm sideeffect "", "=s"()
  %v10 = call <2 x i32> asm sideeffect "", "=s"()
  %v11 = call i32 asm sideeffect "", "=s"()
  %v12 = call i32 asm sideeffect "", "=s"()
  %v13 = call i32 asm sideeffect "", "=s"()
  %v14 = call i32 asm sideeffect "", "=s"()
  %v15 = call i32 asm sideeffect "", "=s"()
  %v16 = call i32 asm sideeffect "", "=s"()
  %v17 = call i32 asm sideeffect "", "=s"()
  %v18 = call i32 asm sideeffect "", "=s"()
  %v19 = call i64 asm sideeffect "", "={vcc}"()
  %v39 = call <8 x i32> asm sideeffect "", "=s"()
  %v40 = call <2 x i32> asm sideeffect "", "=s"()
  %v41 = call <2 x i32> asm sideeffect "", "=s"()
  %v42 = call <2 x i32> asm sideeffect "", "=s"()
  %v43 = call <2 x i32> asm sideeffect "", "=s"()
  %v44 = call <2 x i32> asm sideeffect "", "=s"()
  %v45 = call <2 x i32> asm sideeffect "", "=s"()
  %v46 = call <2 x i32> asm sideeffect "", "=s"()
  %v47 = call <2 x i32> asm sideeffect "", "=s"()
  %v48 = call i32 asm sideeffect "", "=s"()
  %v49 = call i32 asm sideeffect "", "=s"()
  %v55 = call i32 asm sideeffect "", "=s"()
  %v56 = call i64 asm sideeffect "", "={vcc}"()
  %v75 = call <2 x i32> asm sideeffect "", "=s"()
  %v76 = call <2 x i32> asm sideeffect "", "=s"()
  %v77 = call <2 x i32> asm sideeffect "", "=s"()
  %v82 = call <2 x i32> asm sideeffect "", "=s"()
  %v83 = call i32 asm sideeffect "", "=s"()
  %v84 = call i32 asm sideeffect "", "=s"()
  %v85 = call i32 asm sideeffect "", "=s"()
  %v86 = call i32 asm sideeffect "", "=s"()
  %v87 = call i32 asm sideeffect "", "=s"()
  %v88 = call i32 asm sideeffect "", "=s"()
  %v91 = call i64 asm sideeffect "", "={vcc}"()
  %v94 = getelementptr <4 x i32>, ptr addrspace(5) %v24, i8 %a92
  %v95 = load <3 x i32>, ptr addrspace(5) %v94, align 16
  store <3 x i32> %v95, ptr addrspace(1) %a0, align 16
  call void asm sideeffect "", "s"(<8 x i32> %v74)
  call void asm sideeffect "", "s"(<2 x i32> %v75)
  call void asm sideeffect "", "s"(<2 x i32> %v76)
  call void asm sideeffect "", "s"(<2 x i32> %v77)
  call void asm sideeffect "", "s"(<2 x i32> zeroinitializer)
  call void asm sideeffect "", "s"(<2 x i32> %v79)
  call void asm sideeffect "", "s"(<2 x i32> %v80)
  call void asm sideeffect "", "s"(<2 x i32> %v81)
  %v1043 = load volatile i32, ptr addrspace(5) %v103, align 8
  %v119 = call <8 x i32> asm sideeffect "", "=v"()
  %v120 = call <2 x i32> asm sideeffect "", "=v"()
  %v121 = call <2 x i32> asm sideeffect "", "=v"()
  %v122 = call <2 x i32> asm sideeffect "", "=v"()
  %v123 = call <2 x i32> asm sideeffect "", "=v"()
  %v124 = call <2 x i32> asm sideeffect "", "=v"()
  %v125 = call <2 x i32> asm sideeffect "", "=v"()
  %v126 = call <2 x i32> asm sideeffect "", "=v"()
  %v127 = call <2 x i32> asm sideeffect "", "=v"()
  %v128 = call i32 asm sideeffect "", "=v"()
  %v129 = call i32 asm sideeffect "", "=v"()
  %v130 = call i32 asm sideeffect "", "=v"()
  %v131 = call i32 asm sideeffect "", "=v"()
  %v132 = call i32 asm sideeffect "", "=v"()
  %v133 = call i32 asm sideeffect "", "=v"()
  %v134 = call i32 asm sideeffect "", "=v"()
  %v135 = call i32 asm sideeffect "", "=v"()
  %v165 = call <8 x i32> asm sideeffect "", "=s"()
  %v166 = call <2 x i32> asm sideeffect "", "=s"()
  %v167 = call <2 x i32> asm sideeffect "", "=s"()
  %v168 = call <2 x i32> asm sideeffect "", "=s"()
  %v169 = call <2 x i32> asm sideeffect "", "=s"()
  %v170 = call <2 x i32> asm sideeffect "", "=s"()
  %v171 = call <2 x i32> asm sideeffect "", "=s"()
  %v172 = call <2 x i32> asm sideeffect "", "=s"()
  %v173 = call <2 x i32> asm sideeffect "", "=s"()
  %v174 = call i32 asm sideeffect "", "=s"()
  %v175 = call i32 asm sideeffect "", "=s"()
  %v176 = call i32 asm sideeffect "", "=s"()
  %v177 = call i32 asm sideeffect "", "=s"()
  %v178 = call i32 asm sideeffect "", "=s"()
  %v179 = call i32 asm sideeffect "", "=s"()
  %v180 = call i32 asm sideeffect "", "=s"()
  %v181 = call i32 asm sideeffect "", "=s"()
  %v182 = call i64 asm sideeffect "", "={vcc}"()
  %v1861 = load volatile i32, ptr addrspace(5) %v185, align 8
  ret void
}

attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-num-sgpr"="32" "amdgpu-num-vgpr"="32" }

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
