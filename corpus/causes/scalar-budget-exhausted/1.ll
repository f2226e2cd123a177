;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx900
;> isel sdag
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k12(ptr addrspace(1) %a0, i32 %a69, i32 %a73, i32 %a75, i32 %a79, i32 %a89, i32 %a93, i32 %a95, i32 %a99, i32 %a109, i32 %a113, i32 %a115, i32 %a119, i32 %a130, i32 %a134, i32 %a136, i32 %a140, i32 %a235, i32 %a241, i32 %a472, i32 %a478, i32 %a481, i32 %a527, i32 %a537, ptr addrspace(5) %v533, ptr addrspace(5) %v518, ptr addrspace(5) %v510, i1 %v487, ptr addrspace(5) %v458, ptr addrspace(5) %v485, ptr addrspace(5) %v471, i32 %v535, i32 %v525, i32 %v514) #0 {
entry:
  %v2 = alloca [572 x i32], align 16, addrspace(5)
  %v3 = alloca [512 x i32], align 4, addrspace(5)
  %v70 = icmp eq i32 %a69, 9
  %v71 = select i1 %v70, ptr addrspace(5) %v3, ptr addrspace(5) %v2
  %v76 = add i32 %a73, %a75
  %v78 = getelementptr i8, ptr addrspace(5) %v71, i32 %v76
  %v80 = icmp uge i32 %a79, 13
  %v81 = select i1 %v80, ptr addrspace(5) %v2, ptr addrspace(5) %v78
  store ptr addrspace(5) %v81, ptr addrspace(1) %a0, align 4
  %v90 = icmp eq i32 %a89, 9
  %v91 = select i1 %v90, ptr addrspace(5) %v3, ptr addrspace(5) %v2
  %v96 = add i32 %a93, %a95
  %v98 = getelementptr i8, ptr addrspace(5) %v91, i32 %v96
  %v100 = icmp uge i32 %a99, 13
  %v101 = select i1 %v100, ptr addrspace(5) %v2, ptr addrspace(5) %v98
  %v102 = load i16, ptr addrspace(5) %v101, align 2
  %v103 = zext i16 %v102 to i32
  %v110 = icmp eq i32 %a109, 9
  %v111 = select i1 %v110, ptr addrspace(5) %v3, ptr addrspace(5) %v2
  %v116 = add i32 %a113, %a115
  %v118 = getelementptr i8, ptr addrspace(5) %v111, i32 %v116
  %v122 = load i8, ptr addrspace(5) %v118, align 1
  %v123 = sext i8 %v122 to i32
  %v124 = sub i32 %v103, %v123
  %v131 = icmp eq i32 %a130, 9
  %v132 = select i1 %v131, ptr addrspace(5) %v3, ptr addrspace(5) %v2
  %v137 = add i32 %a134, %a136
  %v139 = getelementptr i8, ptr addrspace(5) %v132, i32 %v137
  %v141 = icmp uge i32 %a140, 13
  %v142 = select i1 %v141, ptr addrspace(5) %v2, ptr addrspace(5) %v139
  %v143 = load i32, ptr addrspace(5) %v142, align 4
  %v144 = xor i32 %v124, %v143
  %v145 = call <8 x i32> asm sideeffect "", "=s"()
  call void asm sideeffect "", "s"(<8 x i32> zeroinitializer)
  store i32 %v144, ptr addrspace(1) %a0, align 4
  %v237 = icmp sge i32 %a235, 0
  br i1 %v237, label %b238, label %b240

b238:                                             ; preds = %entry
  %v242 = icmp ne i32 0, %a241
  br i1 %v242, label %b243, label %b245

b243:                                             ; preds = %b238
  br label %b244

b245:                                             ; preds = %b238
  store i32 0, ptr addrspace(5) %v458, align 4
  %v476 = add i32 %a472, %a119
  %v477 = shl i32 %v476, 1
  %v479 = add i32 %v477, %a478
  %v482 = add i32 %v479, %a481
  %v484 = getelementptr i32, ptr addrspace(5) %v471, i32 %v482
  %v488 = select i1 %v487, ptr addrspace(5) %v485, ptr addrspace(5) %v484
  store i32 0, ptr addrspace(5) %v488, align 4
  %at2 = getelementptr i8, ptr addrspace(5) %v510, i32 %v514
  %v515 = load i32, ptr addrspace(5) %at2, align 4
  %at1 = getelementptr i8, ptr addrspace(5) %v518, i32 %v525
  %v529 = getelementptr i16, ptr addrspace(5) %at1, i32 %a527
  %v530 = load i32, ptr addrspace(5) %v529, align 4
  %v531 = sub i32 %v515, %v530
  %at = getelementptr i8, ptr addrspace(5) %v533, i32 %v535
  %v539 = getelementptr i32, ptr addrspace(5) %at, i32 %a537
  %v540 = load i32, ptr addrspace(5) %v539, align 4
  %v541 = xor i32 %v531, %v540
  store i32 %v541, ptr addrspace(1) %a0, align 4
  br label %b244

b244:                                             ; preds = %b245, %b243
  br label %b239

b240:                                             ; preds = %entry
  call void asm sideeffect "", "s"(<8 x i32> zeroinitializer)
  br label %b239

b239:                                             ; preds = %b240, %b244
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-num-sgpr"="48" "amdgpu-num-vgpr"="32" }

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
