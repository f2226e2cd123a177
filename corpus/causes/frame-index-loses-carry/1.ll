;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx900
;> isel sdag
;> launch @k11
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object v47 at 0x20000000000 size 4096 fill random
;>   argument 0 = i64 -1
;>   argument 1 = i64 &v47
target triple = "amdgcn-amd-amdhsa"

define internal void @k11.f48(i64 %a177, ptr addrspace(1) %v47) {
entry:
  %v129.i = alloca [78 x i64], align 4, addrspace(5)
  %v130.i = addrspacecast ptr addrspace(5) %v129.i to ptr
  store i32 1516993565, ptr %v130.i, align 2
  %v174.i = addrspacecast ptr addrspace(5) %v129.i to ptr
  %v179.i = getelementptr i16, ptr %v174.i, i64 %a177
  %v182.i = getelementptr i32, ptr %v179.i, i64 1
  %v183.i1 = load i32, ptr %v182.i, align 2
  store i32 %v183.i1, ptr addrspace(1) %v47, align 4
  ret void
}

define amdgpu_kernel void @k11(i64 %a177, ptr addrspace(1) %v47) {
entry:
  %v188 = alloca [5152 x i8], align 16, addrspace(5)
  call void @k11.f48(i64 %a177, ptr addrspace(1) %v47)
  store i32 1516993565, ptr addrspace(5) %v188, align 2
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
