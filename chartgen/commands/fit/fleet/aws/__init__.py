"""EC2's instances, as eksctl and Karpenter launch them."""
