;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1200
;> isel sdag
;> launch @k12
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 204 fill random
;>   object o2 at 0x30000000000 size 2288 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o2, i32 240, i32 0x30027000
;>   argument 2 = i32 0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k12(ptr addrspace(1) %a0, ptr addrspace(8) %a25, i32 %v1) {
entry:
  %v26 = addrspacecast ptr addrspace(8) %a25 to ptr addrspace(7)
  %v35 = cmpxchg weak ptr addrspace(7) %v26, i32 -236816531, i32 %v1 syncscope("agent") monotonic monotonic, align 4
  %v36 = extractvalue { i32, i1 } %v35, 0
  %v37 = extractvalue { i32, i1 } %v35, 1
  %v38 = select i1 %v37, i32 -1320203570, i32 1583282256
  %v39 = sub i32 %v36, %v38
  store i32 %v39, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
