;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1201
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k01(ptr addrspace(1) %a0, ptr addrspace(4) %a169, i64 %a174, ptr addrspace(4) %a177, i64 %a178, i64 %a180, i64 %a182) {
entry:
  %v171 = freeze ptr addrspace(4) %a169
  %v172 = load i32, ptr addrspace(4) %v171, align 4
  %v181 = sub i64 %a178, %a180
  %v184 = add i64 %v181, %a182
  %v185 = getelementptr i8, ptr addrspace(4) %a177, i64 %v184
  %v197 = getelementptr <4 x i32>, ptr addrspace(4) %v185, i64 %a174
  %v1981 = load i32, ptr addrspace(4) %v197, align 4
  %v201 = sub i32 %v172, %v1981
  store i32 %v201, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
